"""An operator for the slips that cosmic-ray's own leave out: a wrong function, or `-=` for `+=`."""

from cosmic_ray.operators.operator import Operator

FUNCTIONS = {
    "argmax": "argmin",
    "max": "min",
    "min": "max",
    "maximum": "minimum",
    "ceil": "floor",
    "round": "int",
    "mean": "max",
    "sum": "mean",
    "std": "var",
    "cdf": "pdf",
    "pdf": "cdf",
}
ASSIGNMENTS = {"+=": "-=", "-=": "+=", "*=": "+="}


class Swap(Operator):
    def mutation_positions(self, node):
        is_assignment = node.type == "operator" and node.value in ASSIGNMENTS
        is_function = node.type == "name" and node.value in FUNCTIONS
        if is_assignment or (is_function and node.get_next_leaf().value in ("(", ".")):
            yield node.start_pos, node.end_pos

    def mutate(self, node, index):
        node.value = (FUNCTIONS | ASSIGNMENTS)[node.value]
        return node

    @classmethod
    def examples(cls):
        return ()

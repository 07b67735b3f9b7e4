import numpy as np


def right_plain_loop(x, v, own_best, swarm_best, w, r1, r2, c1=1.5, c2=1.5, v_max=0.3):
    new_x, new_v = [], []
    for j in range(len(x)):
        pull = c1 * r1[j] * (own_best[j] - x[j]) + c2 * r2[j] * (swarm_best[j] - x[j])
        new_v.append(max(-v_max, min(v_max, w * v[j] + pull)))
        new_x.append(max(0, min(1, x[j] + new_v[j])))
    return new_x, new_v


def right_stacked(x, v, own_best, swarm_best, w, r1, r2, c1=1.5, c2=1.5, v_max=0.3):
    v = np.dot([w, c1, c2], [v, r1 * (own_best - x), r2 * (swarm_best - x)]).clip(-v_max, v_max)
    return np.array([(x + v).clip(0, 1), v])


def right_from_the_lesson(x, v, own_best, swarm_best, w, r1, r2, c1=1.5, c2=1.5, v_max=0.3):
    new_v = w * v + c1 * r1 * (own_best - x) + c2 * r2 * (swarm_best - x)
    new_v = np.clip(new_v, -v_max, v_max)
    return np.clip(x + new_v, 0, 1), new_v


def wrong_no_inertia(x, v, own_best, swarm_best, w, r1, r2, **constants):
    """leaves out the inertia term"""
    return right_stacked(x, v, own_best, swarm_best, 0, r1, r2, **constants)


def wrong_old_velocity(x, v, own_best, swarm_best, w, r1, r2, **constants):
    """not the old one"""
    _, new_v = right_stacked(x, v, own_best, swarm_best, w, r1, r2, **constants)
    return np.clip(x + v, 0, 1), new_v


def wrong_pushes_away(x, v, own_best, swarm_best, w, r1, r2, **constants):
    """point the wrong way"""
    return right_stacked(x, v, own_best, swarm_best, w, -r1, -r2, **constants)


def partial_no_speed_limit(x, v, own_best, swarm_best, w, r1, r2, c1=1.5, c2=1.5, v_max=0.3):
    """Clip each coordinate of the velocity"""
    return right_stacked(x, v, own_best, swarm_best, w, r1, r2, c1, c2, np.inf)


def partial_stops_at_walls(x, v, own_best, swarm_best, w, r1, r2, **constants):
    """Meeting a wall"""
    x, v = right_stacked(x, v, own_best, swarm_best, w, r1, r2, **constants)
    return x, np.where((x == 0) | (x == 1), 0, v)

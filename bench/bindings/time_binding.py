"""The twin of time_binding.c, through the Python package."""

import time

import qinggong

world = qinggong.load("reference.qgnav")


def time_path() -> float:
    start = time.process_time()
    for _ in range(20000):
        world.find_path((35, 0, 5), (55, 1, 9))
    return 1e6 * (time.process_time() - start) / 20000


def time_tick() -> float:
    crowd = world.crowd()
    for i in range(1000):
        x, z = 1 + i // 40, 1 + 0.9375 * (i % 40)
        crowd.set_goal(crowd.add((x, 0, z)), (x + 14, 0, z))
    start = time.process_time()
    for _ in range(100):
        crowd.update(0.0625)
        len(crowd.positions)
    return 1e6 * (time.process_time() - start) / 100


path, tick = map(min, zip(*((time_path(), time_tick()) for _ in range(5))))
print(f"| Python | {path:.1f} | {tick:.0f} |")

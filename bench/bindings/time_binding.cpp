// The twin of time_binding.c, through the C++ header.
#include <qinggong/qinggong.hpp>

#include <algorithm>
#include <ctime>

template <class Work> static double microseconds_each(int count, Work work) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < count; i++) work();
    return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / count;
}

int main() { // NOLINT(bugprone-exception-escape): an exception ends the run.
    qinggong::World world = qinggong::World::load("reference.qgnav");
    double path = 1e9, tick = 1e9;
    for (int round = 0; round < 5; round++) {
        path = std::min(path, microseconds_each(20000, [&] {
                            world.find_path({35, 0, 5}, {55, 1, 9});
                        }));
        qinggong::Crowd crowd = world.crowd();
        for (int i = 0; i < 1000; i++) {
            const int row = i / 40;
            const qg_vec3 at = {static_cast<float>(1 + row), 0,
                                1 + 0.9375f * static_cast<float>(i % 40)};
            crowd.set_goal(crowd.add(at), {at.x + 14, 0, at.z});
        }
        tick = std::min(tick,
                        microseconds_each(100, [&] { crowd.update(0.0625f), crowd.positions(); }));
    }
    std::printf("| C++ | %.1f | %.0f |\n", path, tick);
}

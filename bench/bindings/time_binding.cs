// The twin of time_binding.c, through the C# file.
using System;
using System.Runtime.InteropServices;
using Qinggong;

static class TimeBinding {
    // Processor time in microseconds. Mono's own reading of it is too coarse.
    [DllImport("libc")] static extern long clock();

    static double MicrosecondsEach(int count, Action work) {
        long start = clock();
        for (int i = 0; i < count; i++) work();
        return (double)(clock() - start) / count;
    }

    static void Main() {
        var world = World.Load("reference.qgnav");
        double path = 1e9, tick = 1e9;
        Vec3[] positions = null;
        for (int round = 0; round < 5; round++) {
            path = Math.Min(path, MicrosecondsEach(20000, () => world.FindPath(new Vec3(35, 0, 5), new Vec3(55, 1, 9))));
            using (var crowd = world.CreateCrowd()) {
                for (int i = 0; i < 1000; i++) {
                    var at = new Vec3(1 + i / 40, 0, 1 + 0.9375f * (i % 40));
                    crowd.SetGoal(crowd.Add(at), new Vec3(at.X + 14, 0, at.Z));
                }
                tick = Math.Min(tick, MicrosecondsEach(100, () => {
                    crowd.Update(0.0625f);
                    crowd.ReadPositions(ref positions);
                }));
            }
        }
        Console.WriteLine($"| C#, on Mono | {path:F1} | {tick:F0} |");
    }
}

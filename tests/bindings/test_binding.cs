// The installed C# file does the job of reference.c, and gets the same bytes. It is also run with no
// JIT compiler, and so keeps to mscorlib: each further assembly would have to be compiled too.
using System;
using System.IO;
using Qinggong;

static class TestBinding {
    static readonly Vec3 Start = new Vec3(5, 0, 5), Goal = new Vec3(70, 1, 30);

    static T[] Read<T>(string file) {
        var bytes = File.ReadAllBytes(file);
        var items = new T[bytes.Length / 4];
        Buffer.BlockCopy(bytes, 0, items, 0, bytes.Length);
        return items;
    }

    static void Assert(bool holds, string what) {
        if (!holds) throw new Exception("failed: " + what);
    }

    static T Last<T>(this T[] items) => items[items.Length - 1];

    static void Expect(byte[] bytes, string file) =>
        Assert(Convert.ToBase64String(bytes) == Convert.ToBase64String(File.ReadAllBytes(file)), file);

    static void Expect(Vec3[] points, string file) {
        var bytes = new byte[12 * points.Length];
        for (int i = 0; i < points.Length; i++)
            Buffer.BlockCopy(new[] { points[i].X, points[i].Y, points[i].Z }, 0, bytes, 12 * i, 12);
        Expect(bytes, file);
    }

    static void Refuses<T>(string message, Action call) where T : Exception {
        try {
            call();
        } catch (T error) {
            Assert(error.Message.Contains(message), error.Message);
            return;
        }
        Assert(false, message);
    }

    static BakeOptions Options(Frame frame) => new BakeOptions {
        Frame = frame, KeepSpans = true,
        Moves = { new Move { Name = "soar", Type = MoveType.Jump, Rise = 2, Reach = 12, Fall = 5 } }
    };

    static void Baking() {
        var floats = Read<float>("vertices.bin");
        var indices = Read<int>("triangles.bin");
        using (var world = World.Bake(floats, indices, Options(Frame.Mesh))) world.Save("csharp.qgnav");
        Expect(File.ReadAllBytes("csharp.qgnav"), "reference.qgnav");

        // The same level as Unity has it: z runs the other way, and faces run clockwise.
        var mirrored = new Vec3[8];
        for (int i = 0; i < 8; i++) mirrored[i] = new Vec3(floats[3 * i], floats[3 * i + 1], -floats[3 * i + 2]);
        var clockwise = (int[])indices.Clone();
        for (int i = 0; i < clockwise.Length; i += 3) Array.Reverse(clockwise, i + 1, 2);
        var options = Options(Frame.Unity);
        var unity = World.Bake(mirrored, clockwise, options);
        Assert(unity.Hint == null, "no hint");
        Expect(unity.ToBytes(), "reference.qgnav");
        options.Volumes.Add(new Volume {
            Outline = new float[] { 20, 1, 21, 1, 21, -41, 20, -41 }, Bottom = -1, Top = 9, Id = 4
        });
        unity = World.Bake(mirrored, clockwise, options);
        Assert(unity.FindPath(new Vec3(5, 0, -5), new Vec3(70, 1, -30)).Points.Last().Z == -30, "Unity's path");
        unity.Switch(4, false);
        Assert(unity.FindPath(new Vec3(5, 0, -5), new Vec3(70, 1, -30)).Status == PathStatus.Partial, "door");

        Refuses<QinggongException>("names vertex 99", () => World.Bake(floats, new[] { 0, 1, 99 }));
        Refuses<QinggongException>("triples", () => World.Bake(new double[9], indices));
        options.Settings.radius = -5;
        Refuses<QinggongException>("radius", () => World.Bake(floats, indices, options));
    }

    static void PathsAndObstacles() {
        var world = World.Load("reference.qgnav");
        var path = world.FindPath(Start, Goal);
        Expect(path.Points, "path.bin");
        Assert(path.Status == PathStatus.Complete && string.Join(" ", path.Moves) == "walk soar walk", "moves");
        Assert(world.Track(0) == null && world.Track(1).Length >= 5, "track");
        var guard = world.CreateFilter(new[] { "soar" });
        Assert(world.FindPath(Start, Goal, guard).Status == PathStatus.Partial, "guard");
        ulong link = world.AddLink(new Link { From = new Vec3(6, 0, 6), To = new Vec3(69, 1, 29) });
        Assert(world.FindPath(Start, Goal, guard).Moves[1] == "teleport", "link");
        world.RemoveLink(link);
        Assert(world.NearestPoint(new Vec3(5, 1, 5))?.Y == 0 && world.Raycast(Start, Goal, out _), "points");

        world.Change(new[] { new Obstacle { Id = 7, Position = new Vec3(20, 0, 11), SizeX = 4, SizeZ = 6, Height = 9 } });
        Expect(world.FindPath(Start, Goal).Points, "around.bin");
        Expect(world.NewInstance().FindPath(Start, Goal).Points, "path.bin");
        world.Change(remove: new uint[] { 7 });
        Expect(world.FindPath(Start, Goal).Points, "path.bin");

        Refuses<QinggongException>("absent.qgnav", () => World.Load("absent.qgnav"));
        Refuses<QinggongException>("need finite", () => world.FindPath(new Vec3(float.NaN, 0, 0), Goal));
        Refuses<QinggongException>("no move named fly", () => world.CreateFilter(new[] { "fly" }));
    }

    static void StaminaAndTestingAMove() {
        var world = World.Load("reference.qgnav");
        var stamina = new Stamina { Most = 5 };
        Assert(world.FindPath(Start, Goal, world.CreateFilter(stamina: stamina)).Status == PathStatus.Partial, "tired");
        stamina.Drains["soar"] = 0.25f;
        Assert(world.FindPath(Start, Goal, world.CreateFilter(stamina: stamina)).Status == PathStatus.Complete, "fit");
        var test = world.TestMove(new Vec3(39, 0, 20), new Vec3(49, 1, 20));
        Assert(test.Verdict == MoveVerdict.Possible && test.Move == "soar" && test.Track.Last().X == 49, "possible");
        Assert(world.TestMove(Start, Goal, new[] { "soar" }).Verdict == MoveVerdict.OutOfReach, "out of reach");
    }

    static void ACrowdOutlivesItsWorld() {
        var world = World.Load(File.ReadAllBytes("reference.qgnav"));
        var crowd = world.CreateCrowd();
        world.Dispose();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        for (int i = 0; i < 4; i++) crowd.SetGoal(crowd.Add(new Vec3(30, 0, 10 + 2 * i)), new Vec3(60, 1, 20 - 2 * i));
        for (int tick = 0; tick < 100; tick++) crowd.Update(0.0625f);
        Vec3[] positions = null;
        AgentStatus[] statuses = null;
        Assert(crowd.ReadPositions(ref positions) == 4 && crowd.ReadStatuses(ref statuses) == 4, "count");
        Expect(positions, "crowd.bin");
        Assert(Array.TrueForAll(statuses, s => s >= AgentStatus.Walking && s <= AgentStatus.OnLink), "statuses");
        Refuses<QinggongException>("agent", () => crowd.SetGoal(9, Goal));
        crowd.Dispose();
        Refuses<ObjectDisposedException>("World", () => world.FindPath(Start, Goal));
        Refuses<ObjectDisposedException>("Crowd", () => crowd.Update(1));
    }

    // The enumerations are written by hand, so they are checked against the library's own names.
    static void Enumerations() {
        foreach (AgentStatus status in Enum.GetValues(typeof(AgentStatus)))
            Assert(Named(Qinggong.Raw.C.qg_agent_status_name((uint)status), status), status.ToString());
        foreach (MoveVerdict verdict in Enum.GetValues(typeof(MoveVerdict)))
            Assert(Named(Qinggong.Raw.C.qg_move_verdict_name((uint)verdict), verdict), verdict.ToString());
        foreach (MoveType type in Enum.GetValues(typeof(MoveType)))
            Assert(Named(Qinggong.Raw.C.qg_move_type_name((uint)type), type), type.ToString());
    }

    static bool Named(IntPtr name, Enum value) => value.ToString().ToLowerInvariant() ==
        System.Runtime.InteropServices.Marshal.PtrToStringAnsi(name).Replace("_", "");

    static void Main() {
        Baking();
        PathsAndObstacles();
        StaminaAndTestingAMove();
        ACrowdOutlivesItsWorld();
        Enumerations();
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}

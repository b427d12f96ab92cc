// The installed C# file does the job of reference.c, and gets the same bytes.
using System;
using System.IO;
using System.Linq;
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

    static void Expect(Vec3[] points, string file) => Assert(
        points.SelectMany(p => new[] { p.X, p.Y, p.Z }).SelectMany(BitConverter.GetBytes)
            .SequenceEqual(File.ReadAllBytes(file)), file);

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
        Assert(File.ReadAllBytes("csharp.qgnav").SequenceEqual(File.ReadAllBytes("reference.qgnav")), "bake");

        // The same level as Unity has it: z runs the other way, and faces run clockwise.
        var mirrored = Enumerable.Range(0, 8)
            .Select(i => new Vec3(floats[3 * i], floats[3 * i + 1], -floats[3 * i + 2])).ToArray();
        var clockwise = indices.Select((_, i) => indices[i - i % 3 + (3 - i % 3) % 3]).ToArray();
        var options = Options(Frame.Unity);
        var unity = World.Bake(mirrored, clockwise, options);
        Assert(unity.Hint == null && unity.ToBytes().SequenceEqual(File.ReadAllBytes("reference.qgnav")), "Unity");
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
        Assert(world.FindPath(Start, Goal, guard).Moves.Contains("teleport"), "link");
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
        Assert(statuses.All(s => s >= AgentStatus.Walking && s <= AgentStatus.OnLink), "statuses");
        Refuses<QinggongException>("agent", () => crowd.SetGoal(9, Goal));
        crowd.Dispose();
        Refuses<ObjectDisposedException>("World", () => world.FindPath(Start, Goal));
        Refuses<ObjectDisposedException>("Crowd", () => crowd.Update(1));
    }

    // The enumerations are written by hand, so they are checked against the library's own names.
    static void Enumerations() {
        foreach (AgentStatus status in Enum.GetValues(typeof(AgentStatus)))
            Assert(Named(Qinggong.Raw.C.qg_agent_status_name((uint)status), status), status.ToString());
        foreach (MoveType type in Enum.GetValues(typeof(MoveType)))
            Assert(Named(Qinggong.Raw.C.qg_move_type_name((uint)type), type), type.ToString());
    }

    static bool Named(IntPtr name, Enum value) => value.ToString().ToLowerInvariant() ==
        System.Runtime.InteropServices.Marshal.PtrToStringAnsi(name).Replace("_", "");

    static void Main() {
        Baking();
        PathsAndObstacles();
        ACrowdOutlivesItsWorld();
        Enumerations();
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}

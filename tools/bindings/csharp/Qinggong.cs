// Qinggong for C#: navigation meshes, with the jumps, drops, leaps and climbs across them.
//
//     using (var world = World.Load("level.qgnav", Frame.Unity))
//         Debug.Log(string.Join(" ", world.FindPath(start, goal).Moves));
//
// This is C# 7.3 with no unsafe code, and its one callback is static, as compiling ahead of time needs.
// The whole C API is in Qinggong.Raw, under its own names.
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;
using Qinggong.Raw;

// The raw layer goes here.

namespace Qinggong {

/// <summary>A call failed. Status is one of C.QG_ERR_*, and Item the entry at fault or -1.</summary>
public sealed class QinggongException : Exception {
    public readonly int Status, Item;

    public QinggongException(string message, int status = C.QG_ERR_ARGUMENT, int item = -1)
        : base(message) {
        Status = status;
        Item = item;
    }
}

/// <summary>The caller's axes, unit and winding. Mesh is Y up, right-handed and in metres.</summary>
public enum Frame { Mesh, Unity, Godot, Unreal, Blender }

public enum PathStatus { Failed, Partial, Complete }

public enum MoveType { Jump = C.QG_TYPE_JUMP, Flight, Drop, Mantle, Vault, Climb, Glide, WallRun }

public enum AgentStatus {
    None, Lost, Idle, Planning, Walking, Waiting, OnLink, TakenOver, Arrived, Blocked, Stuck, Moved
}

public enum MoveVerdict { Possible, ShutDoor, NoTrack, OutOfReach, NoSuchMove, OffMesh }

[StructLayout(LayoutKind.Sequential)]
public struct Vec3 {
    public float X, Y, Z;

    public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }
    public override string ToString() => $"({X}, {Y}, {Z})";
    public static implicit operator qg_vec3(Vec3 v) => new qg_vec3 { x = v.X, y = v.Y, z = v.Z };
    public static implicit operator Vec3(qg_vec3 v) => new Vec3(v.x, v.y, v.z);
#if UNITY_5_3_OR_NEWER
    public static implicit operator UnityEngine.Vector3(Vec3 v) => new UnityEngine.Vector3(v.X, v.Y, v.Z);
    public static implicit operator Vec3(UnityEngine.Vector3 v) => new Vec3(v.x, v.y, v.z);
#endif
}

/// <summary>One row of a table of named moves, in metres. Null is the type's own default.</summary>
public sealed class Move {
    public string Name = "";
    public MoveType Type;
    public float Rise, Reach, Fall, Ratio, Speed;
    public float? Factor, Penalty;

    internal qg_named_move ToRaw() {
        var name = new byte[C.QG_MOVE_NAME_SIZE]; // The library refuses a name that fills it.
        var text = Encoding.UTF8.GetBytes(Name);
        Array.Copy(text, name, Math.Min(text.Length, name.Length));
        var row = Native.Defaults<qg_named_move>(C.qg_named_move_init);
        row.name = name; row.type = (uint)Type; row.speed = Speed;
        row.rise = Rise; row.reach = Reach; row.fall = Fall; row.ratio = Ratio;
        row.factor = Factor ?? row.factor; row.penalty = Penalty ?? row.penalty;
        return row;
    }
}

/// <summary>An upright cylinder if it has a Radius, and otherwise a box along the two level axes.
/// Position is the middle of its bottom, and Turn is degrees counter-clockwise from above.</summary>
public sealed class Obstacle {
    public uint Id;
    public Vec3 Position;
    public float Height, Radius, SizeX, SizeZ, Turn;

    internal qg_obstacle ToRaw(IntPtr frame) {
        var raw = Native.Defaults<qg_obstacle>(C.qg_obstacle_init);
        raw.id = Id; raw.position = Position; raw.height = Height; raw.turn = Turn;
        raw.shape = (uint)(Radius > 0 ? C.QG_OBSTACLE_CYLINDER : C.QG_OBSTACLE_BOX);
        raw.radius = Radius; raw.size_x = SizeX; raw.size_z = SizeZ;
        float noOutline = 0;
        C.qg_obstacle_to_mesh(frame, ref raw, ref noOutline);
        return raw;
    }
}

/// <summary>An upright convex prism that marks what is in it: a lake, a door. The outline holds two
/// numbers for each corner, along the level axes.</summary>
public sealed class Volume {
    public float[] Outline = new float[0];
    public float Bottom, Top;
    public uint Id;
    public byte Area, Rules;
    public ushort Flags;

    internal qg_volume ToRaw(Scope scope) => new qg_volume {
        outline = scope.Pin(Outline), corner_count = (uint)Outline.Length / 2, bottom = Bottom, top = Top,
        user_id = Id, surface = new qg_surface { area = Area, rules = Rules, flags = Flags }
    };
}

/// <summary>A link placed by hand, from a point to a point.</summary>
public sealed class Link {
    public Vec3 From, To;
    public string Move = "teleport";
    public uint Id;
    public float Cost;
    public bool TwoWay;

    internal qg_hand_link ToRaw(IntPtr frame, string[] names) {
        qg_vec3 from = C.qg_to_mesh(frame, From), to = C.qg_to_mesh(frame, To);
        var raw = Native.Defaults<qg_hand_link>(C.qg_hand_link_init);
        raw.from = new[] { from, from }; raw.to = new[] { to, to };
        raw.move = Native.MoveNumber(names, Move); raw.user_id = Id; raw.cost = Cost;
        raw.two_way = TwoWay ? 1u : 0u;
        return raw;
    }
}

/// <summary>How to bake. Settings is the C struct, in metres, and starts with its defaults.</summary>
public sealed class BakeOptions {
    public qg_settings Settings = Native.Defaults<qg_settings>(C.qg_settings_init);
    public Frame Frame;
    public bool KeepSpans, TwoSided;
    public uint Threads;
    public readonly List<Move> Moves = new List<Move>();
    public readonly List<Volume> Volumes = new List<Volume>();
    public readonly List<Link> Links = new List<Link>();
    public readonly List<Obstacle> Obstacles = new List<Obstacle>();

    internal qg_settings ToRaw() {
        var raw = Settings;
        raw.flags |= (uint)((KeepSpans ? C.QG_KEEP_SPANS : 0) | (TwoSided ? C.QG_TWO_SIDED : 0));
        raw.move_count = (uint)Moves.Count; // The library refuses more than fit.
        raw.moves = (qg_named_move[])raw.moves.Clone();
        for (int i = 0; i < Math.Min(Moves.Count, raw.moves.Length); i++) raw.moves[i] = Moves[i].ToRaw();
        return raw;
    }
}

/// <summary>Leg i runs from Points[i] to Points[i + 1] by Moves[i]. Lengths are metres.</summary>
public sealed class NavPath {
    public PathStatus Status;
    public Vec3[] Points;
    public string[] Moves;
    public float Length, Cost;
}

/// <summary>Whether a move can be made. If it can, Move makes it, along Track; else they are null.</summary>
public sealed class MoveTest {
    public MoveVerdict Verdict;
    public string Move;
    public Vec3[] Track;
}

/// <summary>A budget that no path overdraws. Each metre of a link drains it, by 1 unless Drains names the
/// move, and each metre of walking restores it by Recovery.</summary>
public sealed class Stamina {
    public float Most, Spent, Recovery = 1;
    public readonly Dictionary<string, float> Drains = new Dictionary<string, float>();
}

/// <summary>What one character may do, and what it costs. World.CreateFilter() makes one.</summary>
public sealed class Filter {
    internal readonly Block Memory;

    internal Filter(qg_filter raw) { Memory = Block.Of(raw); }
    internal static IntPtr Address(Filter filter) => filter?.Memory.Address ?? IntPtr.Zero;
}

public delegate void FilterEditor(ref qg_filter filter);

/// <summary>One instance of a mesh. Threads may share it, but take turns: give each its own
/// NewInstance() to run them at once. What was made from it outlasts its disposal.</summary>
public sealed class World : IDisposable {
    static readonly qg_writer Writer = Write;
    readonly Handle query;
    readonly Block frame;
    readonly Frame frameName;
    readonly string[] moveNames;
    Handle rebuilder, tester;
    qg_path path = Native.Defaults<qg_path>(C.qg_path_init);
    int[] moveNumbers = new int[64];

    /// <summary>What looked wrong with the level's axes, unit or winding, or null.</summary>
    public string Hint { get; private set; }

    World(Handle mesh, Frame frameName) {
        this.frameName = frameName;
        frame = Native.FrameOf(frameName);
        var settings = Native.Defaults<qg_settings>(C.qg_settings_init);
        Native.Check(C.qg_mesh_get_settings(mesh.Address, ref settings, Native.Error));
        moveNames = Native.MoveNames(settings);
        Native.Check(C.qg_world_create(mesh.Address, out IntPtr made, Native.Error));
        using (var world = new Handle(made, C.qg_world_destroy, mesh)) {
            Native.Check(C.qg_query_create(made, out IntPtr scratch, Native.Error));
            query = new Handle(scratch, C.qg_query_destroy, world);
        }
    }

    static World Adopt(int status, IntPtr address, Frame frame) {
        Native.Check(status);
        using (var mesh = new Handle(address, C.qg_mesh_destroy, null)) return new World(mesh, frame);
    }

    public static World Load(string file, Frame frame = Frame.Mesh) =>
        Adopt(C.qg_mesh_load_file(Native.Text(file), IntPtr.Zero, out IntPtr mesh, Native.Error), mesh, frame);

    public static World Load(byte[] bytes, Frame frame = Frame.Mesh) {
        using (var scope = new Scope()) {
            int status = C.qg_mesh_load(scope.Pin(bytes), (UIntPtr)bytes.Length, IntPtr.Zero, out IntPtr mesh,
                                        Native.Error);
            return Adopt(status, mesh, frame);
        }
    }

    /// <summary>Bakes triangles, in place. A vertex is three floats: Vec3, Unity's Vector3, or a flat
    /// array of float.</summary>
    public static World Bake<T>(T[] vertices, int[] triangles, BakeOptions options = null) where T : struct {
        options = options ?? new BakeOptions();
        long bytes = (long)Marshal.SizeOf<T>() * vertices.Length;
        if ((typeof(T) != typeof(float) && Marshal.SizeOf<T>() != 12) || bytes % 12 != 0 || triangles.Length % 3 != 0)
            throw new QinggongException("vertices and triangles must hold triples of float and of int");
        using (var scope = new Scope())
        using (var frame = Native.FrameOf(options.Frame)) {
            var raw = options.ToRaw();
            IntPtr settings = scope.Copy(raw);
            Native.Check(C.qg_settings_check(settings, Native.Error));
            var names = Native.MoveNames(raw);

            var input = Native.Defaults<qg_input>(C.qg_input_init);
            input.vertices = scope.Pin(vertices); input.vertex_count = (UIntPtr)(bytes / 12);
            input.triangles = scope.Pin(triangles); input.triangle_count = (UIntPtr)(triangles.Length / 3);
            input.volumes = scope.Copy(options.Volumes.ConvertAll(v => v.ToRaw(scope)).ToArray());
            input.volume_count = (UIntPtr)options.Volumes.Count;
            input.links = scope.Copy(options.Links.ConvertAll(l => l.ToRaw(IntPtr.Zero, names)).ToArray());
            input.link_count = (UIntPtr)options.Links.Count;
            input.obstacles = scope.Copy(options.Obstacles.ConvertAll(o => o.ToRaw(IntPtr.Zero)).ToArray());
            input.obstacle_count = (UIntPtr)options.Obstacles.Count;
            input.frame = frame.Address;

            IntPtr level = scope.Copy(input);
            var hints = Native.Defaults<qg_hints>(C.qg_hints_init);
            Native.Check(C.qg_input_hints(level, settings, IntPtr.Zero, ref hints, Native.Error));
            var how = Native.Defaults<qg_bake_options>(C.qg_bake_options_init);
            how.threads = options.Threads;
            int status = C.qg_bake(level, settings, scope.Copy(how), out IntPtr mesh, Native.Error);
            var world = Adopt(status, mesh, options.Frame);
            if (hints.flags != 0) world.Hint = Native.Text(hints.message);
            return world;
        }
    }

    // These three are read only under the lock, which Dispose() also takes.
    IntPtr Query => query.Open("World").Address;
    Handle Instance => query.Open("World").Parent;
    Handle Mesh => Instance.Parent;

    public void Dispose() {
        lock (query) {
            rebuilder?.Dispose();
            tester?.Dispose();
            query.Dispose();
        }
    }

    /// <summary>Another world on the same mesh, with none of this one's changes.</summary>
    public World NewInstance() {
        lock (query) return new World(Mesh, frameName);
    }

    /// <summary>Writes the mesh as it was baked, as a .qgnav.</summary>
    public void Save(string file) {
        lock (query) Native.Check(C.qg_mesh_save_file(Mesh.Address, Native.Text(file), Native.Error));
    }

    public byte[] ToBytes() {
        var stream = new MemoryStream();
        var user = GCHandle.Alloc(stream);
        try {
            IntPtr write = Marshal.GetFunctionPointerForDelegate(Writer);
            lock (query) Native.Check(C.qg_mesh_save(Mesh.Address, write, GCHandle.ToIntPtr(user), Native.Error));
        } finally {
            user.Free();
        }
        return stream.ToArray();
    }

    [MonoPInvokeCallback(typeof(qg_writer))]
    static bool Write(IntPtr user, IntPtr bytes, UIntPtr size) {
        try {
            var part = new byte[(int)size];
            Marshal.Copy(bytes, part, 0, part.Length);
            ((Stream)GCHandle.FromIntPtr(user).Target).Write(part, 0, part.Length);
            return true;
        } catch (Exception) { // An exception must not unwind through C. The save fails instead.
            return false;
        }
    }

    /// <summary>Makes a filter without the moves that are named. `edit` may set any other field.</summary>
    public Filter CreateFilter(string[] forbid = null, bool shortest = false, FilterEditor edit = null,
                               Stamina stamina = null) {
        var raw = Native.Defaults<qg_filter>(C.qg_filter_init);
        if (shortest) C.qg_filter_set_shortest(ref raw);
        if (forbid != null) raw.forbidden_moves = MoveBits(forbid);
        if (stamina != null) {
            raw.stamina = stamina.Most; raw.stamina_spent = stamina.Spent; raw.stamina_recovery = stamina.Recovery;
            foreach (var drain in stamina.Drains) raw.move_drain[MoveNumber(drain.Key)] = drain.Value;
        }
        edit?.Invoke(ref raw);
        return new Filter(raw);
    }

    /// <summary>A move's index in the arrays of a qg_filter.</summary>
    public int MoveNumber(string name) => (int)Native.MoveNumber(moveNames, name);

    uint MoveBits(string[] names) {
        uint bits = 0;
        foreach (string name in names) bits |= 1u << MoveNumber(name);
        return bits;
    }

    qg_vec3 ToMesh(Vec3 point) => Native.ToMesh(frame, point);

    public NavPath FindPath(Vec3 start, Vec3 goal, Filter filter = null) {
        lock (query) {
            Native.Check(C.qg_find_path(Query, ToMesh(start), ToMesh(goal), Filter.Address(filter), ref path,
                                        Native.Error));
            GC.KeepAlive(filter);
            int count = (int)path.point_count;
            var found = new NavPath {
                Status = (PathStatus)path.status, Points = new Vec3[count],
                Moves = new string[Math.Max(count - 1, 0)], Length = path.length, Cost = path.cost
            };
            Native.CopyPoints(frame, path.points, found.Points, count);
            Native.CopyNames(moveNames, path.moves, found.Moves, found.Moves.Length, ref moveNumbers);
            return found;
        }
    }

    /// <summary>The track of one leg of the last path, or null if that is a walk.</summary>
    public Vec3[] Track(int leg) {
        var crossing = Native.Defaults<qg_crossing>(C.qg_crossing_init);
        lock (query)
            return C.qg_path_crossing(Query, (UIntPtr)(uint)leg, ref crossing) ? Native.Track(frame, crossing) : null;
    }

    /// <summary>Tests whether one of `moves`, or else any move, goes straight from one point to another,
    /// whether or not a link does. The mesh must be baked with KeepSpans.</summary>
    public MoveTest TestMove(Vec3 from, Vec3 to, string[] moves = null, Filter filter = null) {
        var crossing = Native.Defaults<qg_crossing>(C.qg_crossing_init);
        uint verdict = 0, bits = moves == null ? uint.MaxValue : MoveBits(moves);
        lock (query) {
            IntPtr scratch = Query;
            if (tester == null) {
                Native.Check(C.qg_tester_create(Mesh.Address, out IntPtr made, Native.Error));
                tester = new Handle(made, C.qg_tester_destroy, Mesh);
            }
            Native.Check(C.qg_test_move(tester.Address, scratch, bits, ToMesh(from), ToMesh(to),
                                        Filter.Address(filter), ref verdict, ref crossing, Native.Error));
        }
        GC.KeepAlive(filter);
        if (verdict != C.QG_VERDICT_POSSIBLE) return new MoveTest { Verdict = (MoveVerdict)verdict };
        return new MoveTest { Move = moveNames[crossing.move], Track = Native.Track(frame, crossing) };
    }

    public Vec3? NearestPoint(Vec3 point, Filter filter = null) {
        var spot = new qg_spot();
        lock (query)
            Native.Check(C.qg_nearest_point(Query, ToMesh(point), Filter.Address(filter), ref spot, Native.Error));
        GC.KeepAlive(filter);
        return spot.polygon == 0 ? (Vec3?)null : (Vec3)C.qg_from_mesh(frame.Address, spot.position);
    }

    /// <summary>Walks straight, and returns true if a wall stops it. `end` is where it ends.</summary>
    public bool Raycast(Vec3 start, Vec3 target, out Vec3 end, Filter filter = null) {
        var hit = Native.Defaults<qg_ray_hit>(C.qg_ray_hit_init);
        lock (query)
            Native.Check(C.qg_raycast(Query, new qg_spot { position = ToMesh(start) }, ToMesh(target),
                                      Filter.Address(filter), ref hit, Native.Error));
        GC.KeepAlive(filter);
        end = hit.end.polygon == 0 ? start : (Vec3)C.qg_from_mesh(frame.Address, hit.end.position);
        return hit.blocked != 0;
    }

    /// <summary>Opens or shuts the volumes and the links that carry an id.</summary>
    public void Switch(uint id, bool on) {
        lock (query) {
            Native.Check(C.qg_world_switch_polygons(Instance.Address, id, on, Native.Error));
            Native.Check(C.qg_world_switch_links(Instance.Address, id, on, Native.Error));
        }
    }

    /// <summary>Returns a handle for RemoveLink().</summary>
    public ulong AddLink(Link link) {
        ulong handle = 0;
        using (var raw = Block.Of(link.ToRaw(frame.Address, moveNames)))
            lock (query)
                Native.Check(C.qg_world_add_link(Instance.Address, raw.Address,
                                                 (UIntPtr)Marshal.SizeOf<qg_hand_link>(), ref handle, Native.Error));
        return handle;
    }

    public void RemoveLink(ulong handle) {
        lock (query) Native.Check(C.qg_world_remove_link(Instance.Address, handle, Native.Error));
    }

    /// <summary>Adds, moves and removes obstacles, by id. The mesh must be baked with KeepSpans.</summary>
    public void Change(Obstacle[] put = null, uint[] remove = null) {
        put = put ?? new Obstacle[0];
        remove = remove ?? new uint[0];
        using (var scope = new Scope()) {
            var change = Native.Defaults<qg_change>(C.qg_change_init);
            change.obstacles = scope.Copy(Array.ConvertAll(put, o => o.ToRaw(frame.Address)));
            change.obstacle_count = (UIntPtr)put.Length;
            change.removed = scope.Pin(remove);
            change.removed_count = (UIntPtr)remove.Length;
            lock (query) {
                IntPtr instance = Instance.Address;
                if (rebuilder == null) {
                    Native.Check(C.qg_rebuilder_create(Mesh.Address, IntPtr.Zero, out IntPtr made, Native.Error));
                    rebuilder = new Handle(made, C.qg_rebuilder_destroy, Mesh);
                }
                Native.Check(C.qg_rebuild(rebuilder.Address, instance, scope.Copy(change), Native.Error));
            }
        }
    }

    public Crowd CreateCrowd() {
        lock (query) {
            Native.Check(C.qg_crowd_create(Instance.Address, IntPtr.Zero, out IntPtr made, Native.Error));
            return new Crowd(new Handle(made, C.qg_crowd_destroy, Instance), frame, moveNames);
        }
    }
}

/// <summary>Agents that walk to their goals and avoid each other. An agent is an index into the arrays
/// that the Read calls fill. Those grow the caller's array if they must, and return the count.</summary>
public sealed class Crowd : IDisposable {
    readonly Handle crowd;
    readonly Block frame;
    readonly string[] moveNames;
    readonly Dictionary<int, Filter> filters = new Dictionary<int, Filter>(); // C has only pointers.
    qg_crowd_agents agents = Native.Defaults<qg_crowd_agents>(C.qg_crowd_agents_init);
    int[] numbers = new int[0];

    internal Crowd(Handle crowd, Block frame, string[] moveNames) {
        this.crowd = crowd;
        this.frame = frame;
        this.moveNames = moveNames;
    }

    IntPtr Address => crowd.Open("Crowd").Address;
    qg_vec3 ToMesh(Vec3 point) => Native.ToMesh(frame, point);

    public void Dispose() {
        lock (crowd) crowd.Dispose();
    }

    /// <summary>Adds an idle agent. What is left null keeps the library's default.</summary>
    public int Add(Vec3 position, float? speed = null, float? radius = null, float? acceleration = null,
                   uint priority = 0, Filter filter = null, float? height = null) {
        var raw = Native.Defaults<qg_agent_settings>(C.qg_agent_settings_init);
        raw.speed = speed ?? raw.speed; raw.radius = radius ?? raw.radius;
        raw.acceleration = acceleration ?? raw.acceleration; raw.height = height ?? raw.height;
        raw.priority = priority; raw.filter = Filter.Address(filter);
        uint agent = 0;
        using (var settings = Block.Of(raw))
            lock (crowd) {
                Native.Check(C.qg_crowd_add(Address, ToMesh(position), settings.Address, ref agent, Native.Error));
                filters[(int)agent] = filter;
            }
        return (int)agent;
    }

    public bool Remove(int agent) {
        lock (crowd) return C.qg_crowd_remove(Address, (uint)agent);
    }

    public void SetGoal(int agent, Vec3 goal) {
        lock (crowd) Native.Check(C.qg_crowd_set_goal(Address, (uint)agent, ToMesh(goal), Native.Error));
    }

    public void SetVelocity(int agent, Vec3 velocity) {
        lock (crowd) Native.Check(C.qg_crowd_set_velocity(Address, (uint)agent, ToMesh(velocity), Native.Error));
    }

    /// <summary>Says where the game has moved an agent, such as a player. The others avoid it.</summary>
    public void Move(int agent, Vec3 position, Vec3 velocity = default(Vec3)) {
        lock (crowd)
            Native.Check(C.qg_crowd_move(Address, (uint)agent, ToMesh(position), ToMesh(velocity), Native.Error));
    }

    public void Place(int agent, Vec3 position) {
        lock (crowd) Native.Check(C.qg_crowd_place(Address, (uint)agent, ToMesh(position), Native.Error));
    }

    public void Stop(int agent) {
        lock (crowd) Native.Check(C.qg_crowd_stop(Address, (uint)agent, Native.Error));
    }

    public void Update(float seconds) {
        lock (crowd) Native.Check(C.qg_crowd_update(Address, seconds, Native.Error));
    }

    int Refresh<T>(ref T[] array) {
        Native.Check(C.qg_crowd_get_agents(Address, ref agents, Native.Error));
        if (array == null || array.Length < agents.count) array = new T[agents.count];
        return (int)agents.count;
    }

    public int ReadPositions(ref Vec3[] positions) {
        lock (crowd) {
            int count = Refresh(ref positions);
            return Native.CopyPoints(frame, agents.positions, positions, count);
        }
    }

    public int ReadVelocities(ref Vec3[] velocities) {
        lock (crowd) {
            int count = Refresh(ref velocities);
            return Native.CopyPoints(frame, agents.velocities, velocities, count);
        }
    }

    public int ReadMoves(ref string[] moves) {
        lock (crowd) {
            int count = Refresh(ref moves);
            return Native.CopyNames(moveNames, agents.moves, moves, count, ref numbers);
        }
    }

    public int ReadStatuses(ref AgentStatus[] statuses) {
        lock (crowd) {
            int count = Refresh(ref statuses);
            // The runtime lets an array of an enumeration stand for one of its underlying type.
            if (count > 0) Marshal.Copy(agents.statuses, (int[])(object)statuses, 0, count);
            return count;
        }
    }

    /// <summary>Reads the C.QG_EVENT_* bits of the last update.</summary>
    public int ReadEvents(ref int[] events) {
        lock (crowd) {
            int count = Refresh(ref events);
            if (count > 0) Marshal.Copy(agents.events, events, 0, count);
            return count;
        }
    }

    /// <summary>The track of the link that an agent is on, or of the next on its way; or null.</summary>
    public Vec3[] Track(int agent) {
        var crossing = Native.Defaults<qg_crossing>(C.qg_crossing_init);
        lock (crowd) return C.qg_crowd_crossing(Address, (uint)agent, ref crossing) ? Native.Track(frame, crossing) : null;
    }
}

// Compilers that work ahead of time know this attribute by its name alone.
[AttributeUsage(AttributeTargets.Method)]
sealed class MonoPInvokeCallbackAttribute : Attribute {
    public MonoPInvokeCallbackAttribute(Type type) { }
}

// Owns one C object, and one reference to its parent, which is therefore freed after it.
sealed class Handle : SafeHandle {
    public readonly Handle Parent;
    readonly Action<IntPtr> destroy;

    public Handle(IntPtr address, Action<IntPtr> destroy, Handle parent) : base(IntPtr.Zero, true) {
        bool added = false;
        parent?.DangerousAddRef(ref added);
        Parent = parent;
        this.destroy = destroy;
        SetHandle(address);
    }

    public IntPtr Address => handle;
    public override bool IsInvalid => handle == IntPtr.Zero;
    public Handle Open(string name) => IsClosed ? throw new ObjectDisposedException(name) : this;

    protected override bool ReleaseHandle() {
        destroy(handle);
        Parent?.DangerousRelease();
        return true;
    }
}

// Memory that the collector does not move, holding structs in their C layout.
sealed class Block : SafeHandle {
    public Block() : base(IntPtr.Zero, true) { }

    public static Block Of<T>(params T[] items) {
        var block = new Block();
        int size = Marshal.SizeOf<T>();
        block.SetHandle(Marshal.AllocHGlobal(size * items.Length + 1));
        for (int i = 0; i < items.Length; i++) Marshal.StructureToPtr(items[i], block.handle + i * size, false);
        return block;
    }

    public IntPtr Address => handle;
    public override bool IsInvalid => handle == IntPtr.Zero;

    protected override bool ReleaseHandle() {
        Marshal.FreeHGlobal(handle);
        return true;
    }
}

// Keeps the arguments of one call in place.
sealed class Scope : IDisposable {
    readonly List<GCHandle> pins = new List<GCHandle>();
    readonly List<Block> blocks = new List<Block>();

    public IntPtr Pin(Array array) {
        pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
        return pins[pins.Count - 1].AddrOfPinnedObject();
    }

    public IntPtr Copy<T>(params T[] items) {
        blocks.Add(Block.Of(items));
        return blocks[blocks.Count - 1].Address;
    }

    public void Dispose() {
        foreach (var pin in pins) pin.Free();
        foreach (var block in blocks) block.Dispose();
    }
}

static class Native {
    public delegate void Initializer<T>(ref T target, UIntPtr size);

    [ThreadStatic] static Block error;

    public static IntPtr Error => (error ?? (error = Block.Of(new qg_error()))).Address;

    public static void Check(int status) {
        if (status == C.QG_OK) return;
        var failure = Marshal.PtrToStructure<qg_error>(Error);
        throw new QinggongException(Text(failure.message), failure.status, failure.item);
    }

    public static T Defaults<T>(Initializer<T> initialize) where T : struct {
        var target = new T();
        initialize(ref target, (UIntPtr)Marshal.SizeOf<T>());
        return target;
    }

    public static byte[] Text(string text) => Encoding.UTF8.GetBytes(text + "\0");
    public static string Text(byte[] text) => Encoding.UTF8.GetString(text, 0, Array.IndexOf(text, (byte)0));

    // The mesh's own frame is a null pointer.
    public static Block FrameOf(Frame name) {
        if (name == Frame.Mesh) return new Block();
        var frame = new qg_frame();
        Check(C.qg_frame_named(Text(name.ToString().ToLowerInvariant()), ref frame, Error));
        return Block.Of(frame);
    }

    public static qg_vec3 ToMesh(Block frame, Vec3 point) =>
        frame.IsInvalid ? (qg_vec3)point : C.qg_to_mesh(frame.Address, point);

    public static int CopyPoints(Block frame, IntPtr source, Vec3[] target, int count) {
        if (count > 0) ConvertPoints(frame.Address, source, (UIntPtr)count, ref target[0]);
        return count;
    }

    // This is C.qg_points_from_mesh(), for an array of our own Vec3.
    [DllImport(C.Library, EntryPoint = "qg_points_from_mesh", CallingConvention = CallingConvention.Cdecl)]
    static extern void ConvertPoints(IntPtr frame, IntPtr points, UIntPtr count, ref Vec3 first);

    public static int CopyNames(string[] names, IntPtr moves, string[] target, int count, ref int[] scratch) {
        if (scratch.Length < count) scratch = new int[2 * count];
        if (count > 0) Marshal.Copy(moves, scratch, 0, count);
        for (int i = 0; i < count; i++) target[i] = names[scratch[i]];
        return count;
    }

    public static Vec3[] Track(Block frame, qg_crossing crossing) {
        var track = new Vec3[crossing.point_count];
        for (int i = 0; i < track.Length; i++) track[i] = C.qg_from_mesh(frame.Address, crossing.points[i]);
        return track;
    }

    public static string[] MoveNames(qg_settings settings) {
        var names = new string[C.QG_MOVE_COUNT];
        using (var raw = Block.Of(settings))
            for (uint move = 0; move < names.Length; move++)
                names[move] = Marshal.PtrToStringAnsi(C.qg_settings_move_name(raw.Address, move));
        return names;
    }

    public static uint MoveNumber(string[] names, string name) {
        int move = name == null ? -1 : Array.IndexOf(names, name);
        return move >= 0 ? (uint)move : throw new QinggongException($"there is no move named {name}");
    }
}

}

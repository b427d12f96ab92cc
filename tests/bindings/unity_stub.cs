// Stands in for the little of Unity that the manual's example uses, and plays that example for 30 s.
using System;
using System.Reflection;
using UnityEngine;

namespace UnityEngine {
    public struct Vector3 {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }
    public class Transform { public Vector3 position; }
    public class MonoBehaviour { public readonly Transform transform = new Transform(); }
    public class Mesh { public Vector3[] vertices; public int[] triangles; }
    public class MeshFilter { public Mesh sharedMesh; }
    public static class Time { public const float deltaTime = 0.05f; }
    public static class Debug { public static void Log(string text) => Console.WriteLine(text); }
}

static class Player {
    static void Send(Hero hero, string message) =>
        typeof(Hero).GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(hero, null);

    static void Main() {
        // Two platforms, 8 m apart.
        var mesh = new Mesh { vertices = new Vector3[8], triangles = new[] { 0, 1, 2, 1, 3, 2, 4, 5, 6, 5, 7, 6 } };
        for (int i = 0; i < 8; i++) mesh.vertices[i] = new Vector3(i / 4 * 28 + i / 2 % 2 * 20, i / 4, i % 2 * 20);
        var hero = new Hero {
            level = new MeshFilter { sharedMesh = mesh }, goal = new Transform { position = new Vector3(40, 1, 15) }
        };
        hero.transform.position = new Vector3(5, 0, 5);
        Send(hero, "Start");
        for (int frame = 0; frame < 600; frame++) Send(hero, "Update");
        Send(hero, "OnDestroy");
        Debug.Log($"{hero.transform.position.x:F0} {hero.transform.position.z:F0}");
    }
}

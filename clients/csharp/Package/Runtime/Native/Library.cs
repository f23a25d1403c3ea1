using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Mindwire.Native
{
    /// <summary>The functions of clients/c/include/mindwire.h. None of them calls back.</summary>
    /// <remarks>Every argument is blittable, so a C <c>bool</c> is a byte.</remarks>
    internal static unsafe class Library
    {
        private const uint AbiVersion = 2;
        private const CallingConvention C = CallingConvention.Cdecl;
#if UNITY_IOS && !UNITY_EDITOR
        private const string Name = "__Internal";
#else
        private const string Name = "mindwire_c";
#endif

        /// <summary>Loads the library, and makes sure that its structs are those of this code.</summary>
        public static void Load()
        {
            const string Remedy = "Build it from the same checkout with `cargo build --release -p mindwire-c`, and put "
                + "it beside the program, or in Unity in the package's Plugins folder";
            uint found;
            try
            {
                found = mw_abi_version();
            }
            catch (Exception cause) when (cause is TypeLoadException or BadImageFormatException)
            {
                throw new DllNotFoundException($"Mindwire cannot load its native library `{Name}`. {Remedy}", cause);
            }
            if (found != AbiVersion)
            {
                throw new DllNotFoundException(
                    $"Mindwire needs ABI version {AbiVersion} of `{Name}`, and has found version {found}. {Remedy}");
            }
        }

        public static string LastError => Utf8.Read(mw_last_error());

        public static void Check(MwStatus status)
        {
            if (status == MwStatus.Ok)
                return;
            throw status switch
            {
                MwStatus.BadArgument => new ArgumentException(LastError),
                MwStatus.BadMinds => new BadMindsException(LastError),
                MwStatus.Refused => new RefusedException("world", mw_last_refusal(), LastError),
                MwStatus.Failed => new IOException(LastError),
                _ => new InvalidOperationException(LastError),
            };
        }

        [DllImport(Name, CallingConvention = C)]
        public static extern MwOptions mw_default_options();

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_open(MwOptions* options, ulong* world);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_close(ulong world, uint patienceMs);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_add_body(ulong world, MwBody* body);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_print_body(MwBody* body, byte** text);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_open_inspector(ulong world, ushort port, byte** url);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_state(ulong world, MwState* state);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_tick(ulong world, double seconds, MwPace pace, byte* isNew);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_poll(ulong world, uint waitMs, MwEvent* polled);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_report(ulong world, ulong agent, ulong id, MwOutcome outcome, MwTerm* reason);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_answer(ulong world, MwTerm* candidates, nuint count);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_save(ulong world, byte inTicks);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_load(ulong world, byte* save, nuint bytes, byte inTicks);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_abandon_load(ulong world);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_spawn(ulong world, MwSpawn* spawn, ulong* agent);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_despawn(ulong world, ulong agent);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_forget(ulong world, byte* name);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_perceive(ulong world, ulong agent, byte* sense, MwTerm* percepts, nuint count);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_raise(ulong world, ulong agent, MwTerm* senseEvent);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_send(ulong world, ulong agent, byte* sender, byte* performative, MwTerm* term);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_add_goal(ulong world, ulong agent, MwTerm* goal, int* priority, ulong* id);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_drop_goal(ulong world, ulong id);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_drop_goals(ulong world, ulong agent, MwTerm* pattern);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_prioritise(ulong world, ulong id, int priority);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_face(ulong world, ulong agent, MwFace* face);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_next_action(ulong world, ulong agent, MwTerm** action);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_is_due(ulong world, ulong agent, double every, byte* isDue);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_possess(ulong world, ulong agent);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_release(ulong world, ulong agent);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_is_possessed(ulong world, ulong agent, byte* isPossessed);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_park(ulong world, ulong agent, ulong* request);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_ask(ulong world, ulong agent, byte* condition, ulong* request);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_pursue(ulong world, ulong request, uint waitMs, MwReply* reply);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_take_reply(ulong world, ulong request, MwReply* reply);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_abandon_ask(ulong world, ulong request);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_unpark(ulong world, byte* parked, nuint bytes, byte* body, ulong* agent);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_read_parked(byte* parked, nuint bytes, MwParked* who);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_parse(MwTerm* source, MwTerm** parsed);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_print(MwTerm* term, byte** source, nuint* bytes);

        [DllImport(Name, CallingConvention = C)]
        public static extern MwStatus mw_matches(MwTerm* pattern, MwTerm* term, byte* matches);

        [DllImport(Name, CallingConvention = C)]
        private static extern uint mw_abi_version();

        [DllImport(Name, CallingConvention = C)]
        private static extern byte* mw_last_error();

        [DllImport(Name, CallingConvention = C)]
        private static extern uint mw_last_refusal();
    }
}

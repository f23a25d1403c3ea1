// The types of clients/c/include/mindwire.h, field for field. The header says what they mean.

// The library assigns many of these fields.
#pragma warning disable CS0649

namespace Mindwire.Native
{
    internal enum MwStatus : uint { Ok, BadHandle, BadArgument, BadMinds, Refused, Failed, Panicked }

    internal enum MwTermKind : uint { Auto, Name, Number, String, List, Variable }

    internal enum MwActionKind : uint { Atomic, Fixed, Open }

    internal enum MwPace : uint { RealTime, Lockstep }

    internal enum MwOutcome : uint { Succeeded, Failed, Cancelled }

    internal enum MwProblemKind : uint { BadItem, SpawnRefused, Fault, CancelIgnored, Connection }

    internal enum MwReplyKind : uint { Waiting, Sense, Parked, Solutions, Refused }

    internal enum MwEventKind : uint
    {
        Done, Waiting, Start, Cancel, Stop, Query, Sense, GoalEnded, Message, Printed, Problem, Trace, Attached,
        Reloaded, Saved, Loaded, NotLoaded,
    }

    internal unsafe struct MwTerm
    {
        public MwTermKind Kind;
        public uint TextBytes;
        public byte* Text;
        public double Number;
        public MwTerm* Args;
        public uint ArgCount, AnnotationCount;
    }

    internal unsafe struct MwPair
    {
        public byte* Name, Value;
    }

    internal unsafe struct MwTrait
    {
        public byte* Name;
        public double Value;
    }

    internal unsafe struct MwSpawn
    {
        public byte* Name, Mind, Body;
        public MwTrait* Personality;
        public nuint TraitCount;
        public MwTerm* Beliefs;
        public nuint BeliefCount;
        public MwTerm* Goals;
        public nuint GoalCount;
    }

    internal unsafe struct MwEmotion
    {
        public byte* Name;
        public double Level, Rate;
    }

    internal unsafe struct MwFace
    {
        public byte* Behavior, Phase;
        public MwEmotion* Emotions;
        public nuint EmotionCount;
        public byte** Feelings;
        public nuint FeelingCount;
    }

    internal unsafe struct MwEvent
    {
        public MwEventKind Kind;
        public uint Code;
        public ulong Agent, Id;
        public MwTerm* Term;
        public byte* Text, Name, Receiver;
        public MwPair* Fields;
        public byte* Bytes;
        public nuint Count;
    }

    internal unsafe struct MwBinding
    {
        public byte* Name;
        public MwTerm* Value;
    }

    internal unsafe struct MwSolution
    {
        public MwBinding* Bindings;
        public nuint BindingCount;
    }

    internal unsafe struct MwReply
    {
        public MwReplyKind Kind;
        public byte* Text, Bytes;
        public MwSolution* Solutions;
        public nuint Count;
    }

    internal unsafe struct MwParked
    {
        public byte* Name, Mind, Body;
    }

    internal struct MwState
    {
        public double Time;
        public ulong Tick;
        public byte IsAttached;
    }

    internal unsafe struct MwOptions
    {
        public byte* Minds;
        public MwPair* Sources;
        public nuint SourceCount;
        public byte* Url, WorldId;
        public ulong Seed;
        public byte PlainHrp, Trace, Reload, Resume;
        public uint Threads;
        public ulong FrameSteps;
        public byte* Record, Token, CaCert;
        public MwPair* Headers;
        public nuint HeaderCount;
        public ulong RedialAfterMs;
        public nuint MaxKeptBytes, MaxBacklog;
        public byte Anticipate;
    }

    internal unsafe struct MwAction
    {
        public byte* Name;
        public uint Arity;
        public MwActionKind Kind;
        public byte** Channels;
        public nuint ChannelCount;
    }

    internal unsafe struct MwPercept
    {
        public byte* Name;
        public uint Arity;
    }

    internal unsafe struct MwBody
    {
        public byte* Kind;
        public MwAction* Actions;
        public nuint ActionCount;
        public MwPercept* Percepts;
        public nuint PerceptCount;
    }
}

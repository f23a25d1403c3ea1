using System;
using System.Collections.Generic;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    // What its mind shows. An agent that is gone shows nothing.
    public sealed unsafe partial class Agent
    {
        private string? behavior;
        private string? phase;

        /// <summary>The behavior that it is busy with, if any.</summary>
        public string? Behavior => behavior = Utf8.ReadAgain(Face().Behavior, behavior);

        /// <summary>The phase of <see cref="Behavior"/>, such as <c>execute</c>.</summary>
        public string? Phase => phase = Utf8.ReadAgain(Face().Phase, phase);

        /// <summary>
        /// What it will start next if its running action succeeds and nothing else changes, for blending animations.
        /// It is null if its mind has made no guess, as in lockstep.
        /// </summary>
        public Term? NextAction
        {
            get
            {
                MwTerm* next = null;
                if (IsAlive)
                    Handle.Check(mw_next_action(Handle.Id, Id, &next));
                return WhileOpen(next == null ? null : Term.Read(next));
            }
        }

        /// <summary>
        /// The names of its emotions, once the mind has answered its spawn. One with arguments, such as
        /// <c>anger(bob)</c>, is there only while it is not at rest.
        /// </summary>
        public IReadOnlyCollection<string> Emotions
        {
            get
            {
                var face = Face();
                var names = new string[(int)face.EmotionCount];
                for (var index = 0; index < names.Length; index++)
                    names[index] = Utf8.Read(face.Emotions[index].Name);
                return WhileOpen(names);
            }
        }

        /// <summary>The level of an emotion now, from 0 to 1. One that it does not have is at 0.</summary>
        public double Emotion(string name)
        {
            Require.NotNull(name, nameof(name));
            var face = Face();
            for (nuint index = 0; index < face.EmotionCount; index++)
            {
                if (Utf8.Is(face.Emotions[index].Name, name))
                    return WhileOpen(face.Emotions[index].Level);
            }
            return WhileOpen(0.0);
        }

        /// <summary>Whether an emotion's threshold holds, such as <c>hungry</c> or <c>grudge(bob)</c>.</summary>
        public bool Feels(string belief)
        {
            Require.NotNull(belief, nameof(belief));
            var (face, holds) = (Face(), false);
            for (nuint index = 0; index < face.FeelingCount && !holds; index++)
                holds = Utf8.Is(face.Feelings[index], belief);
            return WhileOpen(holds);
        }

        private MwFace Face()
        {
            var face = default(MwFace);
            if (IsAlive)
                Handle.Check(mw_face(Handle.Id, Id, &face));
            return face;
        }

        /// <summary>A face points into its world, which must not be collected while it is read.</summary>
        private T WhileOpen<T>(T read)
        {
            GC.KeepAlive(this);
            return read;
        }
    }
}

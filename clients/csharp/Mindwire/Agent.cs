using System;
using System.Collections.Generic;
using System.Linq;

namespace Mindwire
{
    /// <summary>A character with a mind. Once it is despawned, what it is told is ignored.</summary>
    public sealed class Agent
    {
        private readonly Layer layer;
        private readonly Dictionary<string, (V1.EmotionChange Change, TimeSpan Since)> emotions = new();

        internal Agent(Layer layer, V1.Spawn spawn, BodyKind? body)
        {
            (this.layer, Spawn, Body) = (layer, spawn, body);
            Actions = new Actions(layer, this);
            Goals = new Goals(layer.Outbox, this);
            Percepts = new Percepts(layer.Outbox, this);
        }

        /// <summary>How programs refer to it.</summary>
        public string Name => Spawn.Name;

        /// <summary>The game's own object for this agent, such as its GameObject or Node.</summary>
        public object? Tag { get; set; }

        /// <summary>False once it has been despawned, or its world has ended.</summary>
        public bool IsAlive { get; internal set; } = true;

        /// <summary>The behavior that it is busy with, if any.</summary>
        public string? Behavior { get; private set; }

        /// <summary>The phase of <see cref="Behavior"/>, such as <c>execute</c>.</summary>
        public string? Phase { get; private set; }

        /// <summary>The names of its emotions, once the mind has answered its spawn.</summary>
        public IReadOnlyCollection<string> Emotions => emotions.Keys;

        internal ulong Id => Spawn.Agent;

        internal V1.Spawn Spawn { get; }

        internal BodyKind? Body { get; }

        internal Actions Actions { get; }

        internal Goals Goals { get; }

        internal Percepts Percepts { get; }

        /// <summary>Whether the minds that are now attached have had its spawn.</summary>
        internal bool IsAnnounced { get; set; }

        internal bool IsRefused { get; set; }

        internal bool HasMind => IsAlive && !IsRefused;

        /// <summary>The level of an emotion now, from 0 to 1. One that it does not have is at 0.</summary>
        public double Emotion(string name)
        {
            if (!emotions.TryGetValue(name, out var known))
                return 0;
            var drift = known.Change.Rate * (layer.Clock.Now - known.Since).TotalSeconds;
            return Math.Clamp(known.Change.Level + drift, 0, 1);
        }

        /// <summary>Whether an emotion's threshold holds, such as <c>hungry</c>.</summary>
        public bool Feels(string belief) => emotions.Values
            .Any(known => known.Change.Thresholds.Any(threshold => threshold.Holds && threshold.Belief == belief));

        /// <summary>
        /// Says all that it perceives with one sense, until the next call for that sense. For what must be looked at
        /// in every tick, <see cref="BodyKind.Sense"/> is simpler.
        /// </summary>
        public void Perceive(string sense, params Term[] percepts) =>
            Percepts.Set(Require.Name(sense, nameof(sense)), Require.NotNull(percepts, nameof(percepts)));

        /// <summary>Something sensed once, which fires plans and leaves no belief.</summary>
        public void Raise(Term senseEvent) => layer.Outbox.Raise(this, senseEvent);

        /// <summary>Starts a new intention. A priority replaces those in the program.</summary>
        public Goal AddGoal(Term goal, int? priority = null) => Goals.Add(Require.Parsed(goal, nameof(goal)), priority);

        /// <summary>Drops every goal that matches, whoever gave it.</summary>
        public void DropGoals(Term pattern) => Goals.DropMatching(Require.Parsed(pattern, nameof(pattern)));

        /// <summary>Sends it a message, such as a <c>tell</c>, from a name that no agent has.</summary>
        public void Send(string sender, string performative, Term content) =>
            layer.Outbox.Messages.Add(this, new V1.Message
            {
                Sender = Require.Name(sender, nameof(sender)),
                Receiver = Name,
                Performative = Require.Name(performative, nameof(performative)),
                Content = Require.Parsed(content, nameof(content)).ToWire(),
            });

        /// <summary>Removes it from the world. Its actions are cancelled, and its goals dropped.</summary>
        public void Despawn() => layer.Despawn(this);

        /// <summary>Its name.</summary>
        public override string ToString() => Name;

        internal void Show(V1.EmotionChange change, TimeSpan since) => emotions[change.Name] = (change, since);

        internal void Show(V1.PhaseChange change) =>
            (Behavior, Phase) = change.Behavior.Length > 0 ? (change.Behavior, change.Phase) : (null, null);
    }
}

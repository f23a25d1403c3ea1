using System;
using System.Collections.Generic;
using System.Linq;
using Mindwire.Native;
using static Mindwire.Native.Library;

namespace Mindwire
{
    // Hands each event of the library to the game's code.
    public sealed unsafe partial class MindWorld
    {
        private readonly List<Term> perceived = new();
        private readonly bool isTracing;
        private bool isSensing;
        private Action<TraceLine>? traced;

        /// <summary>Minds have accepted the world, for the first time or again.</summary>
        public event Action<Attachment>? Attached;

        /// <summary>An agent has sent a message to a name that no agent has.</summary>
        public event Action<Message>? MessageReceived;

        /// <summary>An agent has run <c>.print</c>. The arguments are its name and the text.</summary>
        public event Action<string, string>? Printed;

        /// <summary>Something went wrong without stopping the world. With no handler, it goes to stderr.</summary>
        public event Action<Problem>? ProblemReported;

        /// <summary>With <see cref="WorldOptions.Reload"/>, the saved program of this name has been taken up.</summary>
        public event Action<string>? Reloaded;

        /// <summary>A line of the trace. It needs <see cref="WorldOptions.Trace"/>.</summary>
        public event Action<TraceLine>? Traced
        {
            add => traced += isTracing ? value : throw new InvalidOperationException("set WorldOptions.Trace first");
            remove => traced -= value;
        }

        internal void Report(Problem problem)
        {
            try
            {
                (ProblemReported ?? Console.Error.WriteLine)(problem);
            }
            catch (Exception exception)
            {
                Console.Error.WriteLine($"{problem}\n{Problem.Thrown("its handler", null, exception)}");
            }
        }

        /// <summary>An event's pointers are read before the game's code runs, as that may close the world.</summary>
        private void Dispatch(in MwEvent it)
        {
            var agent = Roster.Find(it.Agent);
            switch (it.Kind)
            {
                case MwEventKind.Start:
                    agent?.Actions.Start(it.Id, Term.Read(it.Term), agent.Body!.ActionAt(it.Code));
                    break;
                case MwEventKind.Cancel:
                    agent?.Actions.Cancel(it.Id);
                    break;
                case MwEventKind.Stop:
                    agent?.Actions.Stop(it.Id);
                    break;
                case MwEventKind.Query when agent != null:
                    Answer(agent, Term.Read(it.Term));
                    break;
                case MwEventKind.Sense:
                    Sense();
                    if (it.Code != 0)
                        saves.Capture();
                    break;
                case MwEventKind.GoalEnded:
                    agent ??= Roster.FindParked(it.Agent);
                    agent?.EndGoal(it.Id, (GoalEnding)it.Code, it.Term == null ? null : Term.Read(it.Term));
                    break;
                case MwEventKind.Message:
                    var (sender, receiver) = (Utf8.Read(it.Name), Utf8.Read(it.Receiver));
                    var message = new Message(sender, receiver, Utf8.Read(it.Text), Term.Read(it.Term));
                    Thread.Guard("a handler of MessageReceived", message, MessageReceived);
                    break;
                case MwEventKind.Printed:
                    var line = (Name: Utf8.Read(it.Name), Text: Utf8.Read(it.Text));
                    Thread.Guard("a handler of Printed", line, line => Printed?.Invoke(line.Name, line.Text));
                    break;
                case MwEventKind.Problem:
                    Report(new Problem(Problem.KindOf((MwProblemKind)it.Code), agent, Utf8.Read(it.Text)));
                    break;
                case MwEventKind.Trace when traced != null:
                    Thread.Guard("a handler of Traced", new TraceLine(it), traced);
                    break;
                case MwEventKind.Attached:
                    timesAttached++;
                    Thread.Guard("a handler of Attached", (Attachment)it.Code, Attached);
                    break;
                case MwEventKind.Reloaded:
                    Thread.Guard("a handler of Reloaded", Utf8.Read(it.Name), Reloaded);
                    break;
                case MwEventKind.Saved:
                    saves.Keep(new ReadOnlySpan<byte>(it.Bytes, checked((int)it.Count)).ToArray());
                    break;
                case MwEventKind.Loaded:
                    FinishLoading();
                    break;
                case MwEventKind.NotLoaded:
                    RefuseLoad(new RefusedException("save", it.Code, Utf8.Read(it.Text)));
                    break;
            }
        }

        private void Sense()
        {
            // A sense that parks or asks can bring the library to wish for another round.
            if (isSensing)
                return;
            isSensing = true;
            foreach (var agent in Roster.All)
                Sense(agent, perceived);
            isSensing = false;
        }

        private void Sense(Agent agent, List<Term> percepts)
        {
            agent.IsUnsensed = false;
            if (!agent.IsStaying || agent.Body?.HasSenses != true)
                return;
            try
            {
                percepts.Clear();
                agent.Body.Perceive(agent, percepts);
                agent.Sense(percepts);
            }
            catch (Exception exception)
            {
                Report(Problem.Thrown("a sense", agent, exception));
            }
        }

        private void Answer(Agent agent, Term pattern)
        {
            if (agent.Body?.QueryFor(pattern) is not { } find)
                return;
            try
            {
                var candidates = find(agent, pattern).ToArray();
                var terms = Scratch.Begin().Terms(candidates);
                if (IsOpen && Offer(agent, mw_answer(Handle.Id, terms, (nuint)candidates.Length)))
                    return;
            }
            catch (Exception exception)
            {
                Report(Problem.Thrown($"the query `{pattern}`", agent, exception));
            }
            if (IsOpen)
                Handle.Check(mw_answer(Handle.Id, null, 0));
        }
    }
}

using System;
using System.Collections.Generic;
using System.Linq;

namespace Mindwire
{
    internal sealed partial class Layer
    {
        private readonly Action<Message> deliver;
        private readonly Action<string, string> print;

        /// <summary>
        /// Carries out the answer to the oldest frame in flight. An item for an agent that is gone has crossed its
        /// despawn, and is skipped.
        /// </summary>
        public void Apply(V1.MindFrame answer)
        {
            var time = inFlight.Dequeue();
            foreach (var line in answer.Printed)
                print(line.Agent, line.Text);
            foreach (var problem in answer.Problems)
                Hear(problem);
            foreach (var change in answer.Emotions)
                Living(change.Agent)?.Show(change, time);
            foreach (var change in answer.Phases)
                Living(change.Agent)?.Show(change);
            foreach (var command in answer.Commands)
                Obey(command);
            foreach (var query in answer.Queries)
                Answer(query);
            foreach (var outcome in answer.Outcomes)
                Living(outcome.Agent)?.Goals.End(outcome);
            foreach (var message in answer.Messages)
                deliver(new Message(message));
            Saves.Answer(answer);
        }

        private Agent? Living(ulong id) => agents.GetValueOrDefault(id);

        private void Hear(V1.Problem problem)
        {
            var agent = Living(problem.Agent);
            // Frames that crossed the refusal of a spawn name an unknown agent, which is no news.
            if (problem.Kind == V1.ProblemKind.UnknownAgent && problem.Agent != 0 && agent?.HasMind != true)
                return;
            Report(Problem.FromWire(problem, agent));
            if (problem.Kind == V1.ProblemKind.SpawnRefused && agent != null)
            {
                agent.IsRefused = true;
                agent.Goals.End(agent.Goals.Open, GoalEnding.Failed, "spawn_refused");
            }
        }

        private void Obey(V1.Command command)
        {
            var actions = Living(command.Agent)?.Actions;
            switch (command.OrderCase)
            {
                case V1.Command.OrderOneofCase.Start:
                    actions?.Start(command.Start.Id, Term.FromWire(command.Start.Action));
                    break;
                case V1.Command.OrderOneofCase.Cancel:
                    actions?.Cancel(command.Cancel);
                    break;
                case V1.Command.OrderOneofCase.Flush:
                    actions?.Flush();
                    break;
            }
        }

        private void Answer(V1.SenseQuery query)
        {
            if (Living(query.Agent) is not Agent agent)
                return;
            var pattern = Term.FromWire(query.Pattern);
            var answer = new V1.SenseAnswer { Query = query.Id };
            if (agent.Body is BodyKind body)
            {
                Thread.Guard($"the query `{pattern}`", agent, () =>
                    answer.Matches.Add(body.Find(agent, pattern).Select(match => match.ToWire()).ToArray()));
            }
            Outbox.Answers.Add(agent, answer);
            Outbox.HasReply = true;
        }
    }
}

using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Mindwire
{
    // Saves and loads: at once, or in the course of the ticks.
    public sealed partial class MindWorld
    {
        /// <summary>So that a server which is away cannot hang a menu.</summary>
        private static readonly TimeSpan UsualPatience = TimeSpan.FromSeconds(10);

        private readonly Saves saves;
        private readonly Loads loads;
        private int timesAttached;

        /// <summary>
        /// Gives the minds, with no tick, so it works in a paused game. Save the game's own state right afterwards.
        /// </summary>
        /// <param name="patience">How long to wait for a server. 10 seconds unless given.</param>
        /// <exception cref="TimeoutException">No server has answered. The world goes on as it was.</exception>
        public byte[] Save(TimeSpan? patience = null)
        {
            RequireBetweenTicks("Save cannot be called inside a tick: use SaveAsync");
            var saving = saves.Ask(null, inTicks: false);
            Pump(null, patience ?? UsualPatience);
            saves.GiveUp(saving, new TimeoutException("no mind server has answered, so nothing is saved"));
            return saving.GetAwaiter().GetResult();
        }

        /// <summary>
        /// Replaces the minds with saved ones, with no tick, so it works in a paused game. The running actions stop.
        /// Put the game itself back before the next tick, with its agents under their old names.
        /// </summary>
        /// <param name="save">From this library, or from that of any other language.</param>
        /// <param name="patience">How long to wait for a server. 10 seconds unless given.</param>
        /// <exception cref="RefusedException">The save is refused. The world goes on as it was.</exception>
        /// <exception cref="TimeoutException">No server has answered. The world goes on as it was.</exception>
        public void Load(byte[] save, TimeSpan? patience = null)
        {
            RequireBetweenTicks("Load cannot be called inside a tick: use LoadAsync");
            var loading = loads.Ask(save, null, inTicks: false, CancellationToken.None);
            Pump(null, patience ?? UsualPatience);
            loads.GiveUp(loading, new TimeoutException("no mind server has answered, so nothing is loaded"));
            loading.GetAwaiter().GetResult();
        }

        /// <summary>
        /// Asks for the minds as they are after the next frame, for a game that must not wait for a server. It needs
        /// ticks to complete, so a paused game calls <see cref="Save"/>.
        /// </summary>
        /// <param name="capture">
        /// Saves the game itself. It is called as that frame is made, so that both saves show one moment, and again
        /// if the frame is lost.
        /// </param>
        public Task<byte[]> SaveAsync(Action? capture = null)
        {
            RequireOpen();
            return saves.Ask(capture, inTicks: true);
        }

        /// <summary>
        /// Replaces the minds with saved ones in the course of the next ticks. If the save is refused, the task fails
        /// with <see cref="RefusedException"/>, and a running game goes on as it was.
        /// </summary>
        /// <param name="save">From this library, or from that of any other language.</param>
        /// <param name="restore">
        /// Puts the game itself back, with its agents under their old names. It is called once the save is accepted
        /// and the running actions have stopped, before the loaded minds perceive anything.
        /// </param>
        public Task LoadAsync(byte[] save, Action? restore = null) => LoadAsync(save, restore, CancellationToken.None);

        /// <summary>A load that can be given up. If its task is cancelled, the world goes on as it was.</summary>
        /// <param name="save">From this library, or from that of any other language.</param>
        /// <param name="restore">Puts the game itself back.</param>
        /// <param name="cancellation">Looked at in each tick, until the save is accepted.</param>
        public Task LoadAsync(byte[] save, Action? restore, CancellationToken cancellation)
        {
            RequireOpen();
            var loading = loads.Ask(save, restore, inTicks: true, cancellation);
            if (!isPumping)
                loads.GoOn();
            return loading;
        }

        private void FinishLoading()
        {
            // The load's own attachment has been counted. One that opens the game keeps what waited for it.
            if (timesAttached > 1 || !loads.IsInTicks)
            {
                var given = Roster.All.Select(agent => (agent, goals: agent.OpenGoals)).ToArray();
                saves.Break(new OperationCanceledException());
                foreach (var (agent, goals) in given)
                    agent.End(goals, GoalEnding.Dropped, null);
            }
            saves.AskAgain();
            loads.Finish();
        }

        private void RefuseLoad(RefusedException refusal)
        {
            // This tick would go on to open a new game, which replaces the minds that a server has stored.
            if (timesAttached == 0 && loads.IsInTicks)
                throw refusal;
            loads.Refuse(refusal);
        }
    }
}

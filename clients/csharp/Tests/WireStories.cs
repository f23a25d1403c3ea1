using System;
using System.IO;
using System.Linq;
using System.Threading;
using static Mindwire.Tests.Harness;

namespace Mindwire.Tests
{
    internal static class WireStories
    {
        public static void FramesTravelInPartsBothWays()
        {
            using var game = new Porter();
            var text = Term.String(string.Concat(Enumerable.Range(0, 30_000)));
            game.Pat.Raise(Term.Of("knock", text));
            game.Ticks(1);
            Check(game.Said.Single()[0] == text, "the text came back whole");
        }

        public static void AnOversizeFrameEndsTheWorldAndNamesTheLimit()
        {
            using var game = new Porter(Serve("--max-frame-bytes 100000"));
            game.Pat.Raise(Term.Of("knock", Term.String(new string('x', 99_000))));
            game.Ticks(1);
            Equal(RefusalKind.TooLarge, Throws<RefusedException>(() => game.World.Load(new byte[20_000_000])).Kind);
            game.Pat.Raise(Term.Of("knock", Term.String(new string('x', 100_000))));
            var refusal = game.Refusal();
            Equal((RefusalKind.TooLarge, 1), (refusal.Kind, game.Said.Count));
            Mentions("limit of 100000", refusal.Message);
        }

        public static void ANameUnderLocalhostSucceeds()
        {
            using var game = new Porter(Serve().Replace("127.0.0.1", "north.localhost"));
            game.Achieve("tour");
            Lists(Porter.Tour, game.Said);
        }

        public static void TheOlderOfTwoGamesIsSupersededAndStops()
        {
            var url = Serve();
            using var older = new Porter(url);
            var goal = older.Want("do(walk(1000000))");
            older.Ticks(2);
            using var newer = new Porter(url);
            newer.Ticks(1);
            Equal(RefusalKind.Superseded, older.Refusal().Kind);
            Equal(RefusalKind.Superseded, older.Refusal().Kind);
            Lists("start cut", older.Walks);
            Equal("body_lost", goal.Reason);
            newer.Achieve("tour");
            Lists("Fresh", newer.Attachments);
        }

        public static void AWrongTokenIsFinalAndDisturbsNobody()
        {
            var url = Serve("--body-token sesame");
            using var owner = new Porter(url, new WorldOptions { Token = "sesame" });
            owner.Ticks(1);
            foreach (var token in new[] { "barley", null })
            {
                using var stranger = new Porter(url, new WorldOptions { Token = token });
                Equal(RefusalKind.Unauthenticated, stranger.Refusal().Kind);
            }
            owner.Achieve("tour");
            Lists("Fresh", owner.Attachments);
        }

        public static void EveryFormOfAddressLeadsToTheServer()
        {
            var address = new Uri(Serve()).Authority;
            foreach (var url in new[] { address, $"ws://{address}/", $"http://{address}", $"ws://{address}/v1/attach" })
            {
                using var game = new Porter(url);
                game.Achieve("do(say(hello))");
            }
        }

        public static void TlsNeedsACertificateThatIsTrusted()
        {
            var url = Ask("serve-tls");
            using var wary = new Porter(url);
            Mentions("not trusted", wary.Refusal().Message);
            Lists("", wary.Attachments);

            var options = new WorldOptions { CaCertificate = File.ReadAllText(Ask("authority")) };
            using var game = new Porter(url, options);
            game.Achieve("tour");
        }

        public static void HeadersReachWhatStandsBeforeTheServer()
        {
            var options = new WorldOptions { Headers = { ["X-Studio"] = "north" } };
            using var game = new Porter(Ask("serve-behind-relay"), options);
            game.Ticks(1);
            Equal("north", Ask("header x-studio"));
        }

        public static void DisposeEndsAllThatWaitsEvenIfTheServerIsFrozen()
        {
            var game = new Porter();
            var goal = game.Want("do(walk(1000000))");
            game.Ticks(2);
            Ask("freeze");
            game.Pat.Raise(Term.Of("knock", Term.String(new string('x', 20_000_000))));
            var (save, wait) = (game.World.SaveAsync(), game.World.Wait(100));
            Check(!game.World.Lockstep(1, TimeSpan.FromMilliseconds(20)), "patience runs out");
            game.Dispose();
            game.Dispose();
            Check(save.IsCanceled && wait.IsCanceled && goal.Ending.IsCompleted, "nothing is left waiting");
            Lists("start cut", game.Walks);
        }

        public static void TheBodyPassesConformInRealTime()
        {
            var url = Ask("conform --action walk(3) --action walk(1000000)");
            using var game = new Porter(url, more: body => body.Percept("see", 1).Percept("key", 1));
            game.InRealTime = true;
            game.Seen.Add(Term.Of("see", "lamp"));
            Equal(RefusalKind.Superseded, game.Refusal().Kind);
            Equal("kept", Ask("verdict"));
        }

        public static void ACancelledLoadHasChangedNothing()
        {
            var url = Serve();
            using var game = new Porter(url);
            var save = game.Await(game.World.SaveAsync());
            game.Achieve("remember(later)");
            using var patience = new CancellationTokenSource();
            var loading = game.World.LoadAsync(save, () => game.Steps = -1000, patience.Token);
            game.World.Update(0);
            // The Hello is on its way, and its Welcome comes while another world plays.
            using (var other = new MindWorld(url, "other"))
                other.Lockstep(0);
            patience.Cancel();
            game.Achieve("recall");
            Check(loading.IsCanceled && game.Steps == 0, "the load gave way");
            Lists("[later]", game.Said);
        }

        public static void ASaveCrossesBetweenTheProcessAndAServer()
        {
            using var near = new Porter(Ask("folder"));
            using var far = new Porter();
            near.Achieve("remember(near)");
            far.World.Load(near.World.Save());
            far.Achieve("remember(far)");
            near.World.Load(far.World.Save());
            near.Achieve("recall");
            Lists("[far,near]", near.Said);
        }
    }
}

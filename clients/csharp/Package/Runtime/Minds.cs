using System;
using System.Collections.Generic;
using System.Linq;
using Mindwire.Native;

namespace Mindwire
{
    /// <summary>Where a world's minds run: in the game's own process, or on a server.</summary>
    public sealed class Minds
    {
        private KeyValuePair<string, string>[] sources = Array.Empty<KeyValuePair<string, string>>();
        private string? folder;
        private string? url;

        private Minds()
        {
        }

        /// <summary>In this process, from a folder in which each X.asl is the mind X.</summary>
        public static Minds InFolder(string folder) => new() { folder = Require.Name(folder, nameof(folder)) };

        /// <summary>In this process, from programs as text, for a game whose files are packed.</summary>
        /// <param name="sources">Each by its path, such as <c>dog.asl</c> or <c>lib/tricks.asl</c>.</param>
        public static Minds FromSources(IReadOnlyDictionary<string, string> sources) =>
            Require.NotNull(sources, nameof(sources)).Count > 0
                ? new() { sources = sources.ToArray() }
                : throw new ArgumentException("there are no sources", nameof(sources));

        /// <summary>On a mind server, over a WebSocket.</summary>
        /// <param name="url"><c>ws://host:port</c> or <c>wss://host:port</c>, or as the server prints it.</param>
        public static Minds OnServer(string url)
        {
            var parts = Require.NotNull(url, nameof(url)).Trim().Split("://", 2);
            var scheme = (parts.Length == 1 ? "ws" : parts[0].ToLowerInvariant()) switch
            {
                "ws" or "http" => "ws",
                "wss" or "https" => "wss",
                _ => throw new ArgumentException($"`{url}` is not a mind server's URL, such as ws://127.0.0.1:50051"),
            };
            return new() { url = $"{scheme}://{parts[parts.Length - 1]}" };
        }

        internal unsafe void Write(MwOptions* options, Scratch scratch)
        {
            options->Minds = scratch.Text(folder);
            options->Url = scratch.Text(url);
            options->Sources = scratch.Pairs(sources);
            options->SourceCount = (nuint)sources.Length;
        }
    }
}

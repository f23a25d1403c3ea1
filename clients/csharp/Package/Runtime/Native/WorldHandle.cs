using System;
using System.IO;
using static Mindwire.Native.Library;

namespace Mindwire.Native
{
    /// <summary>Owns a world of the library. If it is never disposed, the garbage collector closes that.</summary>
    /// <remarks>It is no SafeHandle, since the library's handles have 64 bits on any machine.</remarks>
    internal sealed unsafe class WorldHandle : IDisposable
    {
        public WorldHandle(Minds minds, string worldId, WorldOptions options)
        {
            var scratch = Scratch.Begin();
            var native = mw_default_options();
            native.WorldId = scratch.Text(worldId);
            minds.Write(&native, scratch);
            options.Write(&native, scratch);
            ulong opened;
            try
            {
                Check(mw_open(&native, &opened));
            }
            catch (IOException unusable) when (native.Url != null)
            {
                throw new ArgumentException(unusable.Message);
            }
            Id = opened;
        }

        ~WorldHandle() => Close();

        /// <summary>0 once it is closed.</summary>
        public ulong Id { get; private set; }

        /// <summary>Throws unless a call on this world went well, and keeps the world open until it has.</summary>
        public void Check(MwStatus status)
        {
            Library.Check(status);
            GC.KeepAlive(this);
        }

        public void Dispose()
        {
            Close();
            GC.SuppressFinalize(this);
        }

        private void Close()
        {
            if (Id != 0)
                _ = mw_close(Id, patienceMs: 0);
            Id = 0;
        }
    }
}

using System;

namespace Mindwire
{
    /// <summary>The programs cannot be read, or have mistakes. The message names each with its file and line.</summary>
    public sealed class BadMindsException : Exception
    {
        internal BadMindsException(string message)
            : base(message)
        {
        }
    }
}

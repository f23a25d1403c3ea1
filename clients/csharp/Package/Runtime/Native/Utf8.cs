using System.Text;

namespace Mindwire.Native
{
    /// <summary>Reads the library's text, which ends in a NUL.</summary>
    internal static unsafe class Utf8
    {
        public static string Read(byte* text)
        {
            var length = 0;
            while (text[length] != 0)
                length++;
            return Read(text, length);
        }

        public static string Read(byte* text, int length) => length == 0 ? "" : Encoding.UTF8.GetString(text, length);

        /// <summary>Gives <paramref name="known"/> if the text is still that, so as to make no garbage.</summary>
        public static string? ReadAgain(byte* text, string? known) =>
            text == null ? null : known != null && Is(text, known) ? known : Read(text);

        /// <summary>It makes no garbage for ASCII.</summary>
        public static bool Is(byte* text, string other)
        {
            for (var index = 0; index < other.Length; index++)
            {
                if (other[index] >= 0x80)
                    return Read(text) == other;
                if (text[index] != other[index] || text[index] == 0)
                    return false;
            }
            return text[other.Length] == 0;
        }
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Mindwire.Native
{
    /// <summary>Unmanaged memory for the arguments of one call. Each thread has one, and uses it again.</summary>
    /// <remarks>No game code may run between <see cref="Begin"/> and the call, as it may reset this.</remarks>
    internal sealed unsafe class Scratch
    {
        private const int BlockBytes = 16 << 10;

        [ThreadStatic]
        private static Scratch? ofThread;

        private readonly List<IntPtr> blocks = new();
        private byte* next;
        private byte* end;

        ~Scratch() => FreeFrom(0);

        /// <summary>Ends the life of all that this thread's scratch has given. The first loads the library.</summary>
        public static Scratch Begin()
        {
            var scratch = ofThread;
            if (scratch == null)
            {
                Library.Load();
                scratch = new Scratch();
                scratch.AddBlock(BlockBytes);
                ofThread = scratch;
            }
            scratch.FreeFrom(1);
            scratch.next = (byte*)scratch.blocks[0];
            scratch.end = scratch.next + BlockBytes;
            return scratch;
        }

        /// <summary>Room for so many items, which is not cleared.</summary>
        public T* Take<T>(int count)
            where T : unmanaged
        {
            var bytes = checked((count * sizeof(T)) + 7) & ~7;
            if (bytes > end - next)
                AddBlock(Math.Max(bytes, BlockBytes));
            next += bytes;
            return (T*)(next - bytes);
        }

        /// <summary>Text that ends at its only NUL, or null.</summary>
        public byte* Text(string? text)
        {
            if (text != null && text.Contains('\0'))
                throw new ArgumentException($"`{text.Replace("\0", "\\0")}` has a NUL in it");
            return text == null ? null : Text(text, out _);
        }

        /// <summary>Text whose length goes with it.</summary>
        public byte* Text(string text, out uint length)
        {
            var bytes = Take<byte>(text.Length + 1);
            var count = 0;
            for (; count < text.Length && text[count] < 0x80; count++)
                bytes[count] = (byte)text[count];
            if (count < text.Length)
            {
                count = Encoding.UTF8.GetByteCount(text);
                bytes = Take<byte>(count + 1);
                Encoding.UTF8.GetBytes(text, new Span<byte>(bytes, count));
            }
            bytes[count] = 0;
            length = (uint)count;
            return bytes;
        }

        public MwPair* Pairs(KeyValuePair<string, string>[] pairs)
        {
            var all = Take<MwPair>(pairs.Length);
            for (var index = 0; index < pairs.Length; index++)
                all[index] = new MwPair { Name = Text(pairs[index].Key), Value = Text(pairs[index].Value) };
            return all;
        }

        public MwTerm* Term(Term term)
        {
            var one = Take<MwTerm>(1);
            term.Write(one, this);
            return one;
        }

        public MwTerm* Terms(IReadOnlyList<Term> terms)
        {
            var count = terms.Count;
            var all = Take<MwTerm>(count);
            for (var index = 0; index < count; index++)
                Require.Parsed(terms[index], nameof(terms)).Write(all + index, this);
            return all;
        }

        private void AddBlock(int bytes)
        {
            blocks.Add(Marshal.AllocHGlobal(bytes));
            next = (byte*)blocks[blocks.Count - 1];
            end = next + bytes;
        }

        private void FreeFrom(int first)
        {
            for (var index = blocks.Count - 1; index >= first; index--)
            {
                Marshal.FreeHGlobal(blocks[index]);
                blocks.RemoveAt(index);
            }
        }
    }
}

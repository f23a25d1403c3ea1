namespace Mindwire
{
    /// <summary>What an agent sent to a name that no agent has, such as the player's.</summary>
    public sealed class Message
    {
        internal Message(V1.Message wire) =>
            (Sender, Receiver, Performative, Content) =
                (wire.Sender, wire.Receiver, wire.Performative, Term.FromWire(wire.Content));

        /// <summary>The agent's name.</summary>
        public string Sender { get; }

        /// <summary>The name that it was sent to.</summary>
        public string Receiver { get; }

        /// <summary><c>tell</c>, <c>achieve</c>, and so on.</summary>
        public string Performative { get; }

        /// <summary>What it says.</summary>
        public Term Content { get; }
    }
}

namespace Mindwire
{
    /// <summary>What an agent sent to a name that no agent has, such as the player's.</summary>
    public sealed class Message
    {
        internal Message(string sender, string receiver, string performative, Term content) =>
            (Sender, Receiver, Performative, Content) = (sender, receiver, performative, content);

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

//! What Mindwire authors run without a game.

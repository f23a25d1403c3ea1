//! Compiles Mindwire's agent language: AgentSpeak with behaviors.

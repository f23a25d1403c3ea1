// Hides Unreal's assertion macros until mind_macros_on.h. Their names are ordinary words, which the headers of gRPC,
// protobuf and Abseil are free to use: Abseil's B-tree has a verify(). With no include guard, it works each time.

#pragma push_macro("check")
#undef check
#pragma push_macro("checkf")
#undef checkf
#pragma push_macro("ensure")
#undef ensure
#pragma push_macro("unimplemented")
#undef unimplemented
#pragma push_macro("verify")
#undef verify
#pragma push_macro("verifyf")
#undef verifyf

// Restores the macros that mind_macros_off.h hid. One that was not defined stays so.

#pragma pop_macro("check")
#pragma pop_macro("checkf")
#pragma pop_macro("ensure")
#pragma pop_macro("unimplemented")
#pragma pop_macro("verify")
#pragma pop_macro("verifyf")

// The body after stand-ins for Unreal's macros, in one translation unit, as in a unity build. It is only compiled.

// As in Unreal, each takes arguments, and all but `ensure` are blocks. These count their uses.
#define check(expr) \
  {                 \
    uses += (expr); \
  }
#define checkf(expr, format, ...) check(expr)
#define verify(expr) check(expr)
#define verifyf(expr, format, ...) check(expr)
#define unimplemented() check(true)
#define ensure(expr) (uses += (expr))
// No library uses these names, so they are not hidden.
#define TEXT(text) u##text
#define PI (3.14159265f)
#define LIKELY(expr) __builtin_expect(!!(expr), 1)
#define UNLIKELY(expr) __builtin_expect(!!(expr), 0)

#include "mind_link.h"
// The header is first, so that nothing else has included its libraries.
#include "mind_link.cc"
#include "porter.cc"

constexpr int UseEachMacro() {
  int uses = 0;
  check(true);
  checkf(true, TEXT("%d"), 1);
  verify(true);
  verifyf(true, TEXT("%d"), 1);
  unimplemented();
  ensure(true);
  return uses;
}
static_assert(UseEachMacro() == 6);

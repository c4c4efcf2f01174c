#include "include/once.h"
#include <once.h>
#include "include/../include/once.h"
#define HEADER <guarded.h>
#include HEADER
#undef GUARDED
#include HEADER
#include "with_else.h"
#include "with_else.h"
#include "trailing.h"
#include "trailing.h"
#if __has_include(<once.h>) && __has_include(HEADER) && !__has_include("absent.h")
found
#endif
// ---- expected
#line 2 "preprocess/include/once.h"
once
#line 3 "preprocess/include/guarded.h"
guarded guarded
#line 3 "preprocess/include/with_else.h"
first_time

later
#line 4 "preprocess/include/trailing.h"
trailing trailing
#line 13 "preprocess/includes.cl"
found

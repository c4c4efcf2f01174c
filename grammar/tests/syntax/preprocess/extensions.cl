#ident "ignored"
#define sum(first, ...) first __VA_OPT__(+ (__VA_ARGS__))
#define nothing
sum(1) sum(1, 2) sum(1, nothing) sum(1, 2, 3);
#if 0
#elifdef missing
wrong
#elifndef missing
right
#else
wrong
#endif
__FILE_NAME__ __INCLUDE_LEVEL__ __has_warning("-Wall") __SIZEOF_LONG__ __UINT16_MAX__
// ---- expected
#line 4 "preprocess/extensions.cl"
1 1 + (2) 1 1 + (2, 3);




right



"extensions.cl" 0 0 8 65535

#define CHECK(x) x ## +
CHECK(a)

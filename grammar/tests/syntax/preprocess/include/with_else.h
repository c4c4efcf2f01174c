#ifndef PARTLY
#define PARTLY
first_time
#else
later
#endif

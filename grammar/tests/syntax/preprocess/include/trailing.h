#ifndef TRAILING
#define TRAILING
#endif
trailing

// GENERIC
int first(const int *p) { return *p; }

kernel void run(global int *g, local int *l, int n)
{
    int own = n;
    int *any = n ? (int *)g : l;
    *(global int *)any = first(g) + first(l) + first(&own) + (any == g);
}

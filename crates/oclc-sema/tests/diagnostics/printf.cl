struct pair { int a, b; };

kernel void run(global char *text, long n, float4 v, char c, constant char *format)
{
    printf("%ld %5.2v4hlf %c %hhd %s %p %%\n", n, v, c, c, "word", text);
    printf(format, n);
    printf("%d", n); // warning: the format specifies 'int', but the argument is 'long'
    printf("%f", c); // warning: specifies 'float', but the argument is 'int'
    printf("%v2hlf", v); // warning: specifies 'float2', but the argument is 'float4'
    printf("%s", n); // warning: specifies a string
    printf("%ld %ld", n); // warning: more '%' conversions than arguments
    printf("done", n); // warning: does not use this argument
    printf("%y", n); // warning: invalid conversion '%y'
    printf("100%"); // warning: invalid conversion '%'
    printf("%d", (struct pair){ 1, 2 }); // warning: specifies 'int' // error: cannot print 'struct pair'
    printf(text); // error: changes the address space
    printf(); // error: too few arguments
}

/* What Microsoft's C headers declare and Wine 8's do not. */
double fma(double, double, double);
#define _abs64(x) __builtin_llabs(x)
struct timeval;

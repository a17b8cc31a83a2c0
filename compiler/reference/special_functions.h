// The real functions of the chlo dialect that the C++ library lacks.

#ifndef WEIR_COMPILER_REFERENCE_SPECIAL_FUNCTIONS_H_
#define WEIR_COMPILER_REFERENCE_SPECIAL_FUNCTIONS_H_

namespace weir::reference {

// exp(-|x|) * I1(x).
double BesselI1e(double x);
double Digamma(double x);
double ErfInv(double x);
// log|Gamma(x)|. Unlike std::lgamma, it writes no global.
double LogGamma(double x);
double Polygamma(double order, double x);
// Hurwitz's zeta function: the sum of (q + k)^-x over k >= 0.
double Zeta(double x, double q);

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_SPECIAL_FUNCTIONS_H_

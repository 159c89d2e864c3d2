// Package bayes says what the geometry of programs means for inference: which
// program the posterior prefers, and from which sample size on.
//
// These results are exact:
//
//   - [Solutions] and [CountSolutions] give the classical solutions of a problem.
//
// These need logarithms and are float64:
//
//   - [FreeEnergy], [LogOdds], [Posterior] and [Phases] apply Watanabe's
//     asymptotic formulas to candidates (loss, λ, m).
//   - [WAIC], [LOO], [WBIC] and [DIC] take the pointwise log-likelihoods of
//     posterior draws; [AIC], [TIC], [BIC] and [SBIC] take a fit.
//
// Logarithms are natural, and a smaller criterion is better. NaN and
// infinities are refused with their position.
//
// Section and definition numbers refer to "Programs as Singularities" by
// Murfet and Troiani. "The review" is Watanabe's "Review and Prospect of
// Algebraic Research in Equivalent Framework between Statistical Mechanics and
// Machine Learning Theory".
package bayes

package bayes

import (
	"context"
	"math"

	"github.com/x/sltgeo/internal/work"
)

// TrainingLoss returns T = −(1/n) Σᵢ log E p(Xᵢ|w). Here and in the other
// criteria, logLik[s][i] is log p(Xᵢ|w) at the s-th posterior draw w, and E
// is the mean over the draws.
func TrainingLoss(logLik [][]float64) (float64, error) {
	return meanOver("the training loss", logLik, predictiveLoss)
}

// FunctionalVariance returns V = Σᵢ Var log p(Xᵢ|w), which R's loo calls p_waic.
func FunctionalVariance(logLik [][]float64, opts ...Option) (float64, error) {
	s, err := settleVariance(logLik, opts)
	if err != nil {
		return 0, err
	}
	if s.betas != nil {
		return 0, errorf("the option InverseTemperature does not apply: the draws alone give the functional variance")
	}
	return sumOver("the functional variance", logLik, s.variance)
}

// SingularFluctuation returns the estimate βV/2 of ν(β), with V the
// [FunctionalVariance].
func SingularFluctuation(logLik [][]float64, opts ...Option) (float64, error) {
	s, err := settleVariance(logLik, opts)
	if err != nil {
		return 0, err
	}
	return sumOver("the singular fluctuation", logLik, func(l []float64) float64 { return s.beta * s.variance(l) / 2 })
}

// WAIC returns T + βV/n, an estimate of the generalisation loss per
// observation. At β = 1, the elpd_waic of R's loo is −n times this.
func WAIC(logLik [][]float64, opts ...Option) (float64, error) {
	s, err := settleVariance(logLik, opts)
	if err != nil {
		return 0, err
	}
	return meanOver("WAIC", logLik, func(l []float64) float64 { return predictiveLoss(l) + s.beta*s.variance(l) })
}

// LOO returns the leave-one-out cross-validation loss per observation,
// −(1/n) Σᵢ log(E p(Xᵢ|w)^(1−β) / E p(Xᵢ|w)^(−β)). This is plain importance
// sampling, with no smoothing of the weights.
func LOO(logLik [][]float64, opts ...Option) (float64, error) {
	beta, err := temperature(opts)
	if err != nil {
		return 0, err
	}
	return meanOver("LOO", logLik, func(l []float64) float64 { return logSumExp(-beta, l) - logSumExp(1-beta, l) })
}

// WBIC returns −E Σᵢ log p(Xᵢ|w), an estimate of the free energy. The draws
// must come from the posterior at β = 1/log n.
func WBIC(logLik [][]float64) (float64, error) {
	return sumOver("WBIC", logLik, func(l []float64) float64 { return -mean(l) })
}

// DIC returns D(w̄) + 2·(E D − D(w̄)), with the deviance
// D(w) = −2 Σᵢ log p(Xᵢ|w). atMean is Σᵢ log p(Xᵢ|w̄), at the posterior mean w̄.
func DIC(logLik [][]float64, atMean float64) (float64, error) {
	if !finite(atMean) {
		return 0, errorf("the log-likelihood at the posterior mean is %v", atMean)
	}
	expected, err := sumOver("DIC", logLik, mean)
	if err != nil {
		return 0, err
	}
	return checked("DIC", 2*atMean-4*expected)
}

func predictiveLoss(l []float64) float64 { return math.Log(float64(len(l))) - logSumExp(1, l) }

// mean sums the differences from the first value, which are small where the draws agree.
func mean(xs []float64) float64 {
	var sum float64
	for _, x := range xs {
		sum += x - xs[0]
	}
	return xs[0] + sum/float64(len(xs))
}

func (s settings) variance(xs []float64) float64 {
	var sum float64
	m := mean(xs)
	for _, x := range xs {
		sum += (x - m) * (x - m)
	}
	if s.population {
		return sum / float64(len(xs))
	}
	return sum / float64(len(xs)-1)
}

func settleVariance(logLik [][]float64, opts []Option) (settings, error) {
	s, err := settle(opts)
	if err == nil && len(logLik) == 1 && !s.population {
		err = errorf("a variance needs at least two draws")
	}
	return s, err
}

func meanOver(what string, logLik [][]float64, f func(draws []float64) float64) (float64, error) {
	sum, err := sumOver(what, logLik, f)
	if err != nil {
		return 0, err
	}
	return sum / float64(len(logLik[0])), nil
}

// sumOver adds up f of each observation's draws.
func sumOver(what string, logLik [][]float64, f func(draws []float64) float64) (float64, error) {
	if len(logLik) == 0 || len(logLik[0]) == 0 {
		return 0, errorf("the log-likelihoods need at least one draw and one observation")
	}
	draws, n := len(logLik), len(logLik[0])
	for s, row := range logLik {
		if len(row) != n {
			return 0, errorf("draw %d has %d observations where draw 0 has %d", s, len(row), n)
		}
	}
	const width = 16 // columns copied at once, so that each cache line is read once
	sums := make([]float64, (n+width-1)/width)
	scratch := make([][]float64, work.Workers(len(sums)))
	err := work.For(context.Background(), "", len(sums), func(worker, block int) error {
		if scratch[worker] == nil {
			scratch[worker] = make([]float64, min(width, n)*draws)
		}
		columns, lo, hi := scratch[worker], block*width, min(n, (block+1)*width)
		for s, row := range logLik {
			for i, x := range row[lo:hi] {
				if !finite(x) {
					return errorf("the log-likelihood of observation %d at draw %d is %v", lo+i, s, x)
				}
				columns[i*draws+s] = x
			}
		}
		for i := range hi - lo {
			sums[block] += f(columns[i*draws : (i+1)*draws])
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	var sum float64
	for _, x := range sums {
		sum += x
	}
	return checked(what, sum)
}

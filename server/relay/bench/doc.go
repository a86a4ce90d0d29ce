// Package bench measures the built binary's relay beside its peers. It has only benchmarks, which
// the speed rows in web/bench run inside a network namespace of their own. They need Linux.
package bench

#pragma once

// Rcpp::compileAttributes() includes the file of this name in RcppExports.cpp.
#include <RcppEigen.h>

#include <new>

namespace cuvette {

// An R error does not unwind C++, so no object may be left to destroy.
inline void abort_out_of_memory() {
  const SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("cuvette"))));
  Rf_eval(PROTECT(Rf_lang1(Rf_install("abort_out_of_memory"))), package);
  UNPROTECT(3);
}

}  // namespace cuvette

// The end of every binding's `try` block, with one handler more than Rcpp's own. A binding returns
// from inside that block and Rcpp raises all other errors, so only std::bad_alloc gets to the end.
#undef END_RCPP
// clang-format off
#define END_RCPP                    \
  } catch (const std::bad_alloc&) { \
  VOID_END_RCPP                     \
  cuvette::abort_out_of_memory();   \
  return R_NilValue;
// clang-format on

#pragma once

/// How a check speaks to the resident compiler. It writes the name of a folder and a line end to
/// the compiler's descriptor 3, which is a named pipe. That folder has the files below.
namespace cltutor::resident {

/// The probe program's first argument, when it is to be that compiler.
inline constexpr const char* argument = "resident";

inline constexpr const char* pipe_name = "requests";  ///< In the compiler's own folder.

inline constexpr const char* source = "kernel.cl";
inline constexpr const char* setup = "setup";    ///< An encoded `Setup`, for its features.
inline constexpr const char* answer = "answer";  ///< A named pipe, which gets 1 for a success.
inline constexpr const char* product = "built";  ///< What the driver has put into its cache.

}  // namespace cltutor::resident

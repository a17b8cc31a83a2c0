// Open MPI as a transport. The library is loaded at run time, so Weir builds and runs without it.

#ifndef WEIR_RUNTIME_COLLECTIVES_OPEN_MPI_H_
#define WEIR_RUNTIME_COLLECTIVES_OPEN_MPI_H_

#include <memory>

#include "runtime/collectives/transport.h"

namespace weir::collectives {

// Null unless `mpirun` started this process as one of several. Otherwise initialises MPI, which a
// process can do only once. The library is $WEIR_MPI_LIBRARY, or the one installed with the
// launcher, or the system's. Throws a Failure if there is none.
std::unique_ptr<Transport> ConnectToOpenMpi();

}  // namespace weir::collectives

#endif  // WEIR_RUNTIME_COLLECTIVES_OPEN_MPI_H_

# The Debian package: cmake --build build --target package
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gsc maintainers")
set(CPACK_PACKAGE_DESCRIPTION "\
gsc takes a labelled collection of images to a classifier and a report, by way
of dense descriptors, a learned dictionary, group sparse codes and linear SVMs.
The package also holds libgsc, the C library that codes and learns, with its
headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps adds the libraries. The rest draw the figures, and lay out the data sets.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt, fonts-liberation")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "make, curl, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "bash-completion, dataset-fashion-mnist, liblinear-tools, netpbm, slurm-client")
# Gambit Scheme's compiler is /usr/bin/gsc too.
set(CPACK_DEBIAN_PACKAGE_CONFLICTS gambc)
include(CPack)

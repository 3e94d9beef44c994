ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(top_srcdir)/include -I$(top_srcdir)/src -I$(top_srcdir)/tests -D_GNU_SOURCE \
	$(GLIB_CFLAGS) $(JANSSON_CFLAGS) $(CURL_CFLAGS) $(YAML_CFLAGS) $(MHD_CFLAGS) $(SQLITE_CFLAGS)
# Rule tables name their first fields by position and leave the rest zero.
warnings = -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-missing-field-initializers
AM_CFLAGS = -std=c11 $(warnings) -fvisibility=hidden $(WERROR) $(SANITIZE)

# libcore is the library with its internal symbols in reach, for the program and the tests.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = $(GLIB_LIBS) $(JANSSON_LIBS) $(CURL_LIBS) $(YAML_LIBS) $(CSV_LIBS) $(JQ_LIBS) -lm

lib_LTLIBRARIES = libhippothesis.la
libhippothesis_la_SOURCES =
libhippothesis_la_LIBADD = libcore.la
libhippothesis_la_LDFLAGS = -version-info 3:0:0 -no-undefined

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = hippothesis.pc

pkginclude_HEADERS =
bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST =
.PHONY: conformance

# Each folder lists its own files and tests.
include tests/support/build.am
include src/util/build.am
include src/engine/build.am
include src/openapi/build.am
include src/sandbox/build.am
include src/clients/build.am
include src/resources/build.am
include src/models/build.am
include src/machines/build.am
include src/export/build.am
include src/report/build.am
include src/library/build.am
include src/cli/build.am
include tests/fuzz/build.am
include bench/build.am
include examples/build.am
include share/build.am

# What clang-tidy needs to read a source file, and to give clang's own warnings.
print-flags:
	@echo -DPACKAGE_VERSION=\"$(PACKAGE_VERSION)\" $(AM_CPPFLAGS) $(CHECK_CFLAGS) -std=c11 $(warnings)

AC_PREREQ([2.69])
AC_INIT([Hippothesis], [0.1.0], [], [hippothesis])
AC_CONFIG_SRCDIR([include/hippothesis/hippothesis.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install the package pkg-config])])

dnl HPT_MISSING(library, package)
AC_DEFUN([HPT_MISSING], [missing="$missing
  $1 is missing: install $2 (Debian, Ubuntu) or your system's equivalent"])
dnl HPT_NEED(variable, pkg-config module, package)
AC_DEFUN([HPT_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [HPT_MISSING([$2], [$3])])])

missing=
HPT_NEED([GLIB], [glib-2.0 >= 2.72], [libglib2.0-dev])
HPT_NEED([JANSSON], [jansson >= 2.14], [libjansson-dev])
HPT_NEED([CURL], [libcurl >= 7.81], [libcurl4-openssl-dev])
HPT_NEED([YAML], [yaml-0.1], [libyaml-dev])
HPT_NEED([MHD], [libmicrohttpd], [libmicrohttpd-dev])
HPT_NEED([SQLITE], [sqlite3], [libsqlite3-dev])
HPT_NEED([CHECK], [check], [check])
dnl libcsv and libjq 1.6 ship no pkg-config file.
AC_CHECK_LIB([jq], [jq_init], [AC_SUBST([JQ_LIBS], [-ljq])], [HPT_MISSING([libjq], [libjq-dev])])
AC_CHECK_LIB([csv], [csv_init], [AC_SUBST([CSV_LIBS], [-lcsv])], [HPT_MISSING([libcsv], [libcsv-dev])])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([cannot build:$missing])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make every compiler warning an error])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [AC_SUBST([SANITIZE], ["-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])])

AC_ARG_ENABLE([end-to-end-tests],
              [AS_HELP_STRING([--disable-end-to-end-tests], [let `make check' run only the C tests])])
AM_CONDITIONAL([END_TO_END], [test "$enable_end_to_end_tests" != no])

AC_ARG_VAR([PYTHON], [the Python that runs the end-to-end tests; it needs pytest])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])

AC_CONFIG_FILES([Makefile hippothesis.pc])
AC_OUTPUT

# The reports' templates become string literals, so that the library needs no files beside it.
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/report/templates/*
     ${PROJECT_SOURCE_DIR}/cli/templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(template_entries "")
foreach(template ${templates})
  cmake_path(GET template FILENAME name)
  file(READ ${template} text)
  string(APPEND template_entries "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/templates.inc CONTENT "@template_entries@" @ONLY)

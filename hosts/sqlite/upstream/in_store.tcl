# Runs one file of SQLite's TCL suite with every database in a store. Usage: testfixture in_store.tcl HOOK FILE
# The suite lists, deletes and measures its databases as files, so those commands ask the store.

lassign $argv ::hook argv0
set argv {}
set ::env(STORE) [pwd]/store
set ::doomed {}
set ::is_default 0

rename sqlite3 real_sqlite3
rename sqlite3_shutdown real_shutdown
rename file real_file
rename glob real_glob

# When SQLite starts again, its own VFS is the default.
proc sqlite3_shutdown {} {
  set ::is_default 0
  real_shutdown
}

proc load_hook {db} {
  $db enable_load_extension 1
  $db eval {SELECT load_extension($::hook)}
}

proc make_default {} {
  if {$::is_default} return
  set ::is_default 1
  real_sqlite3 loader :memory:
  load_hook loader
  loader close
}

# A store does not take names for paths, so each file's spellings become one.
proc name_in_store {path} {
  if {[string first / $path] < 0 || [string match file:* $path]} { return $path }
  string map [list [pwd]/ {}] [real_file normalize $path]
}

proc ask_store {name script} {
  make_default
  real_sqlite3 asker $name
  load_hook asker
  try { uplevel 1 $script } finally { asker close }
}

proc has_database {name} {
  ask_store .catalog { expr {[string first "\"$name\"" [asker onecolumn {SELECT bedplate_databases()}]] >= 0} }
}

# A file can be deleted while it is open. A database in a store goes once it has been closed.
proc drop_doomed {} {
  if {$::doomed eq {}} return
  ask_store .catalog {
    set ::doomed [lmap name $::doomed {
      if {![catch {asker eval {SELECT bedplate_drop($name)}}]} continue
      set name
    }]
  }
}

proc sqlite3 {args} {
  if {[llength $args] >= 2 && ![string match -* [lindex $args 0]]} {
    make_default
    if {$::doomed ne {}} { catch {[lindex $args 0] close} }
    drop_doomed
    lset args 1 [name_in_store [lindex $args 1]]
  }
  uplevel 1 real_sqlite3 $args
}

proc file {verb args} {
  set name [name_in_store [lindex $args end]]
  if {$verb in {delete exists size} && ![regexp -- {-(journal|wal|shm)$} $name] && [has_database $name]} {
    switch $verb {
      delete { lappend ::doomed $name; drop_doomed }
      exists { return [expr {$name ni $::doomed}] }
      size { return [ask_store $name { asker onecolumn {SELECT database_bytes()} }] }
    }
  }
  uplevel 1 real_file $verb $args
}

proc glob {args} {
  set pattern [lindex $args end]
  set listed [ask_store .catalog { asker onecolumn {SELECT bedplate_databases()} }]
  set names [lsearch -all -inline [split [string map {\[ {} \] {} \" {}} $listed] ,] $pattern]
  set names [lmap name $names { if {$name in $::doomed || $name eq ".catalog"} continue; set name }]
  if {$names ne {}} { set args [linsert $args 0 -nocomplain] }
  concat [uplevel 1 real_glob $args] $names
}

source $argv0

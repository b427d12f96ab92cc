town_exe = executable('qinggong-town', 'buildings.c', 'solids.c', 'town.c',
  dependencies: cc.find_library('m', required: false))

trip_exe = executable('qinggong-trip', 'survey.c', 'trip.c',
  dependencies: [qinggong_dep, import_dep])

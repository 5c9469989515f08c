# Both need hqlc on the PATH. They lint the whole project, since its DDL may be in any file.
- id: hqlc-lint
  name: hqlc lint
  description: Find HiveQL that would fail, lose data or give wrong rows.
  entry: hqlc lint
  language: system
  files: '(\.(hql|sql|q|ddl|sh)|(^|/)[^./]+|hqlc\.yaml)$'
  pass_filenames: false
- id: hqlc-fix
  name: hqlc lint --fix
  description: The same, after applying the safe fixes.
  entry: hqlc lint --fix
  language: system
  files: '(\.(hql|sql|q|ddl|sh)|(^|/)[^./]+|hqlc\.yaml)$'
  pass_filenames: false

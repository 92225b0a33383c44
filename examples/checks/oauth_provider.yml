---
# An object that must exist, and a setting that it must have. Put your own provider's type in the place of OpenID.
format_version: 1
checks:
  - id: oauth_provider
    title: People log in through the company's identity provider
    resource: {api_version: config.openshift.io/v1, kind: OAuth, name: cluster}
    must_exist: true
    when: "!(spec.identityProviders[?type == 'OpenID'])"
    severity: error
    message: "No identity provider is of type OpenID. The providers are: {spec.identityProviders[].name}."
    remedy: Add an OpenID provider to spec.identityProviders with `oc edit oauth cluster`.
    examples:
      - object: {spec: {identityProviders: [{name: company, type: OpenID}]}}
        matches: false
      - object: {spec: {identityProviders: [{name: local, type: HTPasswd}, {name: directory, type: LDAP}]}}
        matches: true
        message: "No identity provider is of type OpenID. The providers are: local, directory."
      - {object: {spec: {}}, matches: true}
      # An example with no object is a cluster that lacks it.
      - {matches: true}

"""What every other package needs: errors, array types, checks of arguments, parallel work and templates."""
